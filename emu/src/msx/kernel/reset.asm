; Power-on: the work area, the devices, the cartridges, and then BASIC.

RAM_SLOTS       equ %11110000   ; the kernel in pages 0 and 1, RAM in pages 2 and 3
RAM_START       equ $8000
STACK_TOP       equ $F0A0       ; below 200 bytes of strings and two file buffers
STRING_TOP      equ $F168
FILE_TABLE      equ $F16A
FILE_BLOCK      equ 9+256
NO_ROUTINE      equ $475A       ; what USR's table holds before DEF USR

chkram: ld a,$82                ; ports A and C out, port B in
        out (PPI_CONTROL),a
        ld a,RAM_SLOTS
        out (PPI_SLOTS),a
        ld a,$50                ; motor and lamp off
        out (PPI_C),a
        ld sp,STACK_TOP-4
        im 1
        call init_work_area
        call inifnk
        call initio
        call init32
        call start_cartridges
        ld sp,(SAVSTK)
        call H_STKE
        call initxt
        ld hl,$FFFF
        ld (CURLIN),hl
        jp COLD_START

init_work_area:
        ld hl,RDPRIM
        ld bc,H_KEYI-RDPRIM
        xor a
        call fill_memory
        ld bc,HOOKS_END-H_KEYI
        ld a,OPCODE_RET
        call fill_memory
        ld hl,OLDKEY
        ld bc,2*KEY_ROWS
        ld a,$FF
        call fill_memory
        ld hl,DEFTBL
        ld bc,26
        ld a,8                  ; double precision
        call fill_memory
        ld hl,initial_values
.block: ld c,(hl)
        inc hl
        ld a,c
        or a
        ret z
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ldir
        jr .block

; Fills BC (2 or more) bytes at HL with A. Out: HL = the next address, BC = 0.
fill_memory:
        ld (hl),a
        ld d,h
        ld e,l
        inc de
        dec bc
        ldir
        ex de,hl
        ret

        macro values address,count
        db count
        dw address
        endm

; Blocks of a length, an address and bytes.
initial_values:
        values RDPRIM,.first_end-.first
.first: out (PPI_SLOTS),a       ; RDPRIM: E = (HL) in the slots A, and back to the slots D
        ld e,(hl)
        jr .back
        out (PPI_SLOTS),a       ; WRPRIM: the same for writing
        ld (hl),e
.back:  ld a,d
        out (PPI_SLOTS),a
        ret
        out (PPI_SLOTS),a       ; CLPRIM: calls IX in the slots A, and back to those on the stack
        ex af,af'
        call USRTAB-2
        ex af,af'
        pop af
        out (PPI_SLOTS),a
        ex af,af'
        ret
        jp (ix)
        dup 10
        dw NO_ROUTINE           ; USRTAB
        edup
        db 37,29,29,24,14       ; LINL40, LINL32, LINLEN, CRTCNT, CLMLST
        dw $0000,$0000,$0800,$0000,$0000        ; the tables of SCREEN 0
        dw $1800,$2000,$0000,$1B00,$3800        ; SCREEN 1
        dw $1800,$2000,$0000,$1B00,$3800        ; SCREEN 2
        dw $0800,$0000,$0000,$1B00,$3800        ; SCREEN 3
        db 1,1,1,0              ; CLIKSW, CSRY, CSRX, CNSDFG
        db 0,$E0,0,0,0,0,0,0    ; RG0SAV to RG7SAV
        db 0,$F1                ; STATFL, TRGFLG
        db 15,4,4               ; FORCLR, BAKCLR, BDRCLR
        jp 0                    ; MAXUPD
        jp 0                    ; MINUPD
        db 15                   ; ATRBYT
        dw QUETAB               ; QUEUES
        db $FF,1,FIRST_REPEAT   ; FRCNEW, SCNCNT, REPCNT
        dw KEYBUF,KEYBUF        ; PUTPNT, GETPNT
        db 83,92,38,45,15       ; tape timing at 1200 baud
        db 37,45,14,22,31       ; at 2400 baud
        db 83,92,38,45,15       ; and in use
        dw 256,256              ; ASPCT1, ASPCT2
        db ':'                  ; ENDPRG
.first_end:
        values KBFMIN,1
        db ':'
        values BUFMIN,1
        db ','
        values VALTYP,1
        db 3
        values MEMSIZ,8
        dw STRING_TOP,STACK_TOP,RAM_START+1,$F67A       ; MEMSIZ, STKTOP, TXTTAB, TEMPPT
        values FRETOP,2
        dw STRING_TOP
        values SAVSTK,2
        dw STACK_TOP-2
        values VARTAB,8
        dw RAM_START+3,RAM_START+3,RAM_START+3,RAM_START        ; VARTAB, ARYTAB, STREND, DATPTR
        values PRMPRV,2
        dw PRMSTK
        values RNDX,13
        db 0,$40,$64,$96,$51,$37,$23,$58        ; RND's first seed
        db 1                                    ; MAXFIL
        dw FILE_TABLE,FILE_TABLE+4+9            ; FILTAB, NULBUF
        values FILE_TABLE,5
        dw FILE_TABLE+4,FILE_TABLE+4+FILE_BLOCK
        db 0                    ; file 0 is closed
        values FILE_TABLE+4+FILE_BLOCK,1
        db 0                    ; and file 1
        values CGPNT,3
        db 0
        dw font
        values BOTTOM,4
        dw RAM_START,RDPRIM     ; BOTTOM, HIMEM
        values RAM_START,3
        db 0,0,0                ; an empty program
        db 0

; INITIO: sets up the PSG's ports and the printer, and silences the music.
initio: ld a,PSG_MIXER
        ld e,$80
        call wrtpsg
        ld a,PSG_PORT_B
        ld e,$CF
        call wrtpsg
        ld a,PSG_ENVELOPE
        ld e,a
        call wrtpsg
        ld a,$FF
        out (PRINTER_CONTROL),a
        jp gicini

; Looks for "AB" at $4000 and $8000 of both cartridge slots, and calls each header's INIT.
start_cartridges:
        ld c,1
.slot:  ld hl,$4000
        call .page
        ld hl,$8000
        call .page
        inc c
        ld a,c
        cp 3
        jr c,.slot
        ld a,(BASROM)
        or a
        ret z
        ld h,$80                ; a BASIC program in ROM takes page 2, and its variables move up
        call enaslt
        ld hl,$C000
        ld (BOTTOM),hl
        inc hl
        ld (VARTAB),hl
        ld (VARTAB+2),hl
        ld (VARTAB+4),hl
        ret

.page:  call header_word
        ld a,e
        cp 'A'
        ret nz
        ld a,d
        cp 'B'
        ret nz
        call header_word
        push bc
        push hl
        push de
        pop ix
        ld a,c
        ld iyh,a
        call nz,calslt
        pop hl
        pop bc
        ld b,0                  ; bits 5-7: it has a STATEMENT, a DEVICE, a TEXT
        dup 3
        call header_word
        add a,$FF
        rr b
        edup
        bit 7,h
        jr z,.note
        bit 7,b
        jr z,.note
        ld a,(BASROM)
        or a
        jr nz,.note
        inc de
        ld (TXTTAB),de
        ld a,c
        ld (BASROM),a
.note:  ld a,h                  ; SLTATR + 16 * slot + page
        and $C0
        rrca
        rrca
        rrca
        rrca
        rrca
        rrca
        ld l,c
        ld h,0
        dup 4
        add hl,hl
        edup
        add a,l
        ld l,a
        ld de,SLTATR
        add hl,de
        ld (hl),b
        ret

; Reads the word at HL of slot C into DE, and steps HL. Out: A = 0 and Z if it is zero.
header_word:
        call .byte
        ld d,a
        push de
        call .byte
        pop de
        ld e,d
        ld d,a
        or e
        ret
.byte:  push bc
        ld a,c
        call rdslt
        pop bc
        inc hl
        ret
