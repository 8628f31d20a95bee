; The RAM and devices that the kernel uses. All are as on the stock ROM.

VALTYP  equ $06         ; 0 if FAC holds a number
PROGRAM equ $19         ; the start of the BASIC program
STACKTOP equ $21
FAC     equ $4F         ; exponent, four bytes of mantissa with its top bit set, sign
FACSIGN equ $54
CURLIN  equ $68         ; the line being run, or $FFFF
DEVICE  equ $6F         ; 0 for the screen
WARM    equ $71         ; $55 if a reset may go to WARMVEC
WARMVEC equ $72         ; which must point to a NOP
RAMTOP  equ $74
BLKTYPE equ $7C
BLKLEN  equ $7D
BLKADDR equ $7E
BLKSUM  equ $80
BLKERR  equ $81         ; 0, or 1 for a bad checksum, or 2 for memory that is not RAM
LASTKEY equ $87         ; the one key of type-ahead
CURSOR  equ $88
PITCH   equ $8C
SOUNDING equ $8D        ; fields of sound to go
BLINKS  equ $8F
LEADERS equ $90         ; bytes in a leader
MOTORWAIT equ $95       ; these two delays are in units of 8 cycles
DEBOUNCE equ $97
NEXTCHAR equ $9F        ; a routine that reads the program at TEXTPTR
TEXTPTR equ $A6
PMODE   equ $B6
GRAPHICSEND equ $B7
GRAPHICS equ $BA
COLOURSET equ $C1       ; 0 or 8

SWI3VEC equ $0100       ; three bytes each, for a JMP
SWI2VEC equ $0103
SWIVEC  equ $0106
NMIVEC  equ $0109
IRQVEC  equ $010C
FIRQVEC equ $010F
TIMER   equ $0112
SEED    equ $0115
USRTABLE equ $0134
CAPS    equ $0149       ; $FF for upper case
ROWS    equ $0151       ; the rows in which the last scan found any key, as 0 bits
ROLLOVER equ $0152      ; the same for each of the eight columns
JOYSTICKS equ $015A
HOOKS   equ $015E       ; 25 hooks of three bytes, each RTS at first
OUTHOOK equ $0167
INHOOK  equ $016A
LINEHOOK equ $0182
USERERROR equ $018E
SYSTEMERROR equ $0191
NEXTHOOK equ $019A
HOOKSEND equ $01A9
BUFFER  equ $02DD
BUFFEREND equ $03D6
TEXT    equ $0400
TEXTEND equ $0600
CARTRIDGE equ $C000

KEYROWS equ $FF00       ; each side of a PIA is followed by its control register
KEYCOLS equ $FF02
DAC     equ $FF20
VDGMODE equ $FF22
SAMMODE equ $FFC0
SAMPAGE equ $FFC6
SAMSIZE equ $FFDA

; Characters.
BREAK   equ $03
BACKSPACE equ $08
CLEAR   equ $0C
ENTER   equ $0D
CASE    equ $12         ; SHIFT+0
PAUSE   equ $13         ; SHIFT+@
RUBOUT  equ $15         ; SHIFT+left
BLANK   equ $60         ; a space, as the screen holds it
