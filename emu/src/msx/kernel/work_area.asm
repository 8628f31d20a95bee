; The work area, $F380-$FFC9, under the handbook's names.

; Slot primitives and USR
RDPRIM          equ $F380
WRPRIM          equ $F385
CLPRIM          equ $F38C
USRTAB          equ $F39A

; The screen
LINL40          equ $F3AE       ; width in SCREEN 0
LINL32          equ $F3AF       ; width in SCREEN 1
LINLEN          equ $F3B0       ; width now
CRTCNT          equ $F3B1       ; rows
TXTNAM          equ $F3B3       ; for each mode, five table addresses in the order of VDP registers 2-6
TXTCGP          equ $F3B7
T32NAM          equ $F3BD
T32COL          equ $F3BF
T32CGP          equ $F3C1
T32ATR          equ $F3C3
GRPNAM          equ $F3C7
GRPCOL          equ $F3C9
GRPCGP          equ $F3CB
GRPATR          equ $F3CD
MLTNAM          equ $F3D1
MLTCGP          equ $F3D5
MLTATR          equ $F3D7
CSRY            equ $F3DC       ; from 1; LD HL,(CSRY) gives H = column, L = row
CSRX            equ $F3DD
CNSDFG          equ $F3DE       ; $FF while the function keys are shown
RG0SAV          equ $F3DF       ; the eight VDP registers
RG1SAV          equ $F3E0
STATFL          equ $F3E7       ; VDP status at the last interrupt
FORCLR          equ $F3E9
BAKCLR          equ $F3EA
BDRCLR          equ $F3EB
TTYPOS          equ $F661       ; the cursor's column, from 0
CGPNT           equ $F91F       ; the font's slot and address
NAMBAS          equ $F922
CGPBAS          equ $F924
PATBAS          equ $F926
ATRBAS          equ $F928
LINTTB          equ $FBB2       ; for each row, 0 if its line goes on in the next
FSTPOS          equ $FBCA       ; where the line editor began
CODSAV          equ $FBCC       ; the character under the cursor
FNKSWI          equ $FBCD       ; 1 if F1-F5 are shown, 0 if F6-F10
LINWRK          equ $FC18       ; a row in transit
GRPHED          equ $FCA6       ; 1 after a graphic header
ESCCNT          equ $FCA7       ; the state of an escape sequence
INSFLG          equ $FCA8
CSRSW           equ $FCA9       ; not 0 if the cursor is always shown
CSTYLE          equ $FCAA       ; 0 for a block cursor
SCRMOD          equ $FCAF
OLDSCR          equ $FCB0       ; the last text mode

; Pixels
ATRBYT          equ $F3F2       ; the drawing colour
ASPCT1          equ $F40B
ASPCT2          equ $F40D
SCAN_LENGTH     equ $F867       ; from SCANR to SCANL
SCAN_CHANGED    equ $F869
CLOC            equ $F92A       ; the current pixel's VRAM address
CMASK           equ $F92C       ; and its bits
CSAVEA          equ $F942
CSAVEM          equ $F944
PATWRK          equ $FC40       ; a character's pattern
BRDATR          equ $FCB2       ; PAINT's boundary colour
GRPACX          equ $FCB7
GRPACY          equ $FCB9

; Keys and controllers
CLIKSW          equ $F3DB
TRGFLG          equ $F3E8       ; 0 where pressed: bit 0 space, bits 4-7 the joysticks' buttons
SCNCNT          equ $F3F6       ; frames to the next scan
REPCNT          equ $F3F7       ; scans to the next repeat
PUTPNT          equ $F3F8
GETPNT          equ $F3FA
FNKSTR          equ $F87F       ; ten strings of 16 bytes
FNKFLG          equ $FBCE       ; for each function key, not 0 if it is trapped
CLIKFL          equ $FBD9       ; not 0 once this scan has clicked
OLDKEY          equ $FBDA
NEWKEY          equ $FBE5
KEYBUF          equ $FBF0
KEYBUF_END      equ $FC18
INTFLG          equ $FC9B       ; 3 after CTRL+STOP, 4 after STOP
PADY            equ $FC9C
PADX            equ $FC9D
CAPST           equ $FCAB
KANAST          equ $FCAC       ; the accent that the dead key has left, 1-4

; Time and events. A trap is a state (bit 0 on, 1 stopped, 2 raised) and a handler
ONGSBF          equ $FBD8       ; how many traps are on, raised and not stopped
TRPTBL          equ $FC4C       ; F1-F10
TRAP_STOP       equ $FC6A
TRAP_SPRITE     equ $FC6D
TRAP_STRIG      equ $FC70       ; STRIG(0) to STRIG(4)
TRAP_INTERVAL   equ $FC7F
QUIET           equ $FC99       ; this kernel's own, in TRPTBL's spare room: see interrupt.asm
JIFFY           equ $FC9E
INTVAL          equ $FCA0
INTCNT          equ $FCA2

; Music
QUEUES          equ $F3F3       ; points to QUETAB
QUETAB          equ $F959       ; six bytes a queue: put, get, put-back, size - 1, address
VOICAQ          equ $F975       ; three queues of 128 bytes
VOICEN          equ $FB38
MUSICF          equ $FB3F       ; a bit for each voice that is playing
PLYCNT          equ $FB40       ; PLAY statements queued and not begun
VCBA            equ $FB41       ; three voice blocks, each starting with the frames left of its note
VCB_SIZE        equ $25
VCB_OCTAVE      equ $0F

; Tape and printer
LOW_TIMES       equ $F406       ; the two half-cycles of a 0 bit
HIGH_TIMES      equ $F408       ; those of a 1 bit
HEADER          equ $F40A       ; cycles of a short header / 256
LPTPOS          equ $F415
PRTFLG          equ $F416
RAWPRT          equ $F418
LOWLIM          equ $FCA4

; BASIC
CURLIN          equ $F41C       ; $FFFF in direct mode
KBFMIN          equ $F41E
BUFMIN          equ $F55D
BUF             equ $F55E
VALTYP          equ $F663
CONTXT          equ $F666
MEMSIZ          equ $F672
STKTOP          equ $F674
TXTTAB          equ $F676
FRETOP          equ $F69B
AUTFLG          equ $F6AA
SAVSTK          equ $F6B1
VARTAB          equ $F6C2
DEFTBL          equ $F6CA
PRMSTK          equ $F6E4
PRMPRV          equ $F74C
RNDX            equ $F857
PTRFIL          equ $F864
ENSTOP          equ $FBB0       ; not 0 if CTRL+SHIFT+GRAPH+CODE goes to the prompt
BASROM          equ $FBB1       ; not 0 if the program is in a cartridge, and cannot be stopped
BOTTOM          equ $FC48
HIMEM           equ $FC4A
SLTATR          equ $FCC9       ; for each slot, subslot and page, what its cartridge offers

; Hooks: five bytes each, RET until a program takes them
H_KEYI          equ $FD9A
H_TIMI          equ $FD9F
H_CHPU          equ $FDA4
H_DSPC          equ $FDA9
H_ERAC          equ $FDAE
H_DSPF          equ $FDB3
H_ERAF          equ $FDB8
H_TOTE          equ $FDBD
H_CHGE          equ $FDC2
H_INIP          equ $FDC7
H_KEYC          equ $FDCC
H_KYEA          equ $FDD1
H_NMI           equ $FDD6
H_PINL          equ $FDDB
H_QINL          equ $FDE0
H_INLI          equ $FDE5
H_STKE          equ $FEDA
H_ISFL          equ $FEDF
H_OUTD          equ $FEE4
H_NEWS          equ $FF3E
H_CHRG          equ $FF48
H_PHYD          equ $FFA7
H_FORM          equ $FFAC
H_ERRO          equ $FFB1
H_LPTO          equ $FFB6
H_LPTS          equ $FFBB
HOOKS_END       equ $FFCA
