; From the key matrix to the type-ahead buffer.
;
; Any change in the matrix restarts REPCNT. It runs down only while the buffer is empty, and at
; zero every key that is down counts as newly pressed.

FIRST_REPEAT    equ 39
NEXT_REPEAT     equ 3
GRAPHIC_HEADER  equ 1           ; then $40 + a character below $20
ALL_MODIFIERS   equ %11101000   ; CTRL, SHIFT, GRAPH and CODE

; Keys are numbered 8 * row + column.
KEY_DEAD        equ 8*2+5
KEY_A           equ 8*2+6
KEY_SHIFT       equ 8*6
KEY_CAPS        equ 8*6+3
KEY_F1          equ 8*6+5
KEY_ESC         equ 8*7+2
KEY_STOP        equ 8*7+4
KEY_HOME        equ 8*8+1

; One scan. Sets the carry if no key is down, and none was.
scan_keyboard:
        ld a,(QUIET)
        cp EVERY_FOURTH
        jr nz,.read
        call no_key_down
        ret c
.read:  ld hl,NEWKEY
        ld bc,KEY_ROWS*256+PPI_COLUMNS
        in a,(PPI_C)
        and $F0
.row:   out (PPI_C),a
        inc a
        ini
        jr nz,.row
        ld hl,OLDKEY
        ld de,NEWKEY
        ld bc,KEY_ROWS*256+$FF  ; C = all rows ANDed
.same:  ld a,(de)
        cp (hl)
        jr nz,.changed
        and c
        ld c,a
        inc hl
        inc de
        djnz .same
        inc c
        scf
        ret z
        jr .repeat
.changed:
        ld a,(NEWKEY+MODIFIER_ROW)
        cp ALL_MODIFIERS
        jr nz,.presses
        ld a,(ENSTOP)
        or a
        jp nz,WARM_START
.presses:
        ld a,FIRST_REPEAT
        ld (REPCNT),a
        call take_presses
.repeat:
        xor a
        ld (CLIKFL),a
        call buffer_is_empty
        jr nz,.down
        ld hl,REPCNT
        dec (hl)
        jr nz,.down
        ld (hl),NEXT_REPEAT
        ld hl,OLDKEY
        ld bc,KEY_ROWS
        ld a,$FF
        call fill_memory
        call take_presses
.down:  or a
        ret

; Acts on each key that is down in NEWKEY and not in OLDKEY, and brings OLDKEY up to date.
take_presses:
        xor a
        ld (CLIKFL),a
        ld c,a
        ld hl,OLDKEY
        ld de,NEWKEY
.row:   ld a,(de)
        ld b,(hl)
        ld (hl),a
        cpl
        and b
        push bc
        jr z,.next
.column:
        srl a
        call c,press
        inc c
        or a
        jr nz,.column
.next:  pop bc
        inc hl
        inc de
        ld a,c
        add a,8
        ld c,a
        cp 8*KEY_ROWS
        jr c,.row
        ret

; Acts on key C. Keeps every register, even from hooks that call other slots.
press:  push ix
        push iy
        dup 2
        push hl
        push de
        push bc
        push af
        exx
        ex af,af'
        edup
        call decode_key
        dup 2
        exx
        ex af,af'
        pop af
        pop bc
        pop de
        pop hl
        edup
        pop iy
        pop ix
        ret

decode_key:
        ld a,c
        call H_KEYC
        ld a,(NEWKEY+MODIFIER_ROW)
        cpl
        ld e,a                  ; E = the modifiers that are down
        ld b,0
        ld a,c
        cp KEY_SHIFT
        jp c,character_key
        call H_KYEA
        cp KEY_CAPS
        jr z,caps_key
        cp KEY_F1
        ret c
        cp KEY_ESC
        jr c,function_key
        cp KEY_STOP
        jr z,stop_key
        ld hl,editing_keys-KEY_ESC
        add hl,bc
        cp KEY_HOME
        ld a,(hl)
        jr nz,.put
        bit SHIFT_BIT,e
        jr z,.put
        inc a                   ; CLS
.put:   or a
        ret z
        jr type_code

caps_key:
        ld a,(CAPST)
        cpl
        ld (CAPST),a
        cpl
        call chgcap
        jr click

stop_key:
        ld a,4
        ld (INTFLG),a
        bit CTRL_BIT,e
        jr z,click
        dec a
        ld (INTFLG),a
        jr type_code

; Raises the key's trap if a running program has one, and otherwise types its string.
function_key:
        sub KEY_F1
        bit SHIFT_BIT,e
        jr z,.which
        add a,5
.which: ld c,a
        ld hl,(CURLIN)
        inc hl
        ld a,h
        or l
        jr z,.string
        ld hl,FNKFLG
        add hl,bc
        ld a,(hl)
        or a
        jr z,.string
        ld hl,TRPTBL
        dup 3
        add hl,bc
        edup
        jp raise_trap
.string:
        ld l,c
        ld h,b
        dup 4
        add hl,hl
        edup
        ld de,FNKSTR
        add hl,de
        ex de,hl
.next:  ld a,(de)
        or a
        ret z
        call type_code
        inc de
        jr .next

; Puts A in the buffer, unless that is full, and clicks. Keeps DE.
type_code:
        ld hl,(PUTPNT)
        ld (hl),a
        call next_in_buffer
        ld a,(GETPNT)
        cp l
        ret z
        ld (PUTPNT),hl
; Clicks, once a scan.
click:  ld a,(CLIKSW)
        or a
        ret z
        ld hl,CLIKFL
        ld a,(hl)
        or a
        ret nz
        ld a,PPI_CLICK+1
        ld (hl),a
        out (PPI_CONTROL),a
        ld b,14
.hold:  djnz .hold
        xor a
; CHGSND: sets the click bit if A is not 0, and otherwise clears it.
chgsnd: add a,$FF
        ld a,PPI_CLICK/2
        rla
        out (PPI_CONTROL),a
        ret

; CHGCAP: lights the CAPS lamp if A is 0, and otherwise puts it out.
chgcap: add a,$FF
        ld a,PPI_CAPS_LAMP/2
        rla
        out (PPI_CONTROL),a
        ret

; Steps HL round the buffer.
next_in_buffer:
        inc hl
        ld a,l
        cp low KEYBUF_END
        ret nz
        ld hl,KEYBUF
        ret

; In: BC = a key in rows 0-5, E = modifiers.
character_key:
        cp KEY_DEAD
        jr z,dead_key
        ld hl,plain_keys
        bit CTRL_BIT,e
        jr nz,.shift
        ld hl,graph_keys
        bit GRAPH_BIT,e
        jr nz,.shift
        ld hl,code_keys
        bit CODE_BIT,e
        jr nz,.shift
        ld hl,plain_keys
.shift: add hl,bc
        bit SHIFT_BIT,e
        jr z,.found
        ld c,KEY_SHIFT
        add hl,bc
.found: ld a,(hl)
        or a
        ret z
        bit CTRL_BIT,e
        jr z,.printable
        cp '@'
        ret c
        and $1F
        jr type_code
.printable:
        cp ' '
        jr nc,.accent
        add a,$40
        ld d,a
        ld a,GRAPHIC_HEADER
        call type_code
        ld a,d
        jr type_code
.accent:
        call add_accent
        ld d,a
        ld a,(CAPST)
        or a
        ld a,d
        call nz,to_capital
        jp type_code

; The accent for the next letter: grave, acute with SHIFT, circumflex with CODE, umlaut with both.
dead_key:
        ld a,e
        and 1<<SHIFT_BIT
        inc a
        bit CODE_BIT,e
        jr z,.set
        add a,2
.set:   ld (KANAST),a
        jp click

; Gives the character A the accent that waits, if it takes one. In: E = modifiers.
add_accent:
        ld hl,KANAST
        ld d,(hl)
        ld (hl),0
        inc d
        dec d
        ret z
        push af
        or $20
        ld hl,accented_letters
        ld bc,ACCENTED_LETTERS
        cpir
        jr nz,.none
        dec hl
        ld c,ACCENTED_LETTERS
        ld b,0
.accent:
        add hl,bc
        dec d
        jr nz,.accent
        pop af
        bit 5,a
        ld a,(hl)
        ret nz
        jr to_capital
.none:  pop af
        ret

; Turns a small letter in A into its capital.
to_capital:
        cp 'a'
        ret c
        cp 'z'+1
        jr nc,.accented
        sub $20
        ret
.accented:
        ld hl,capitals-1
.pair:  inc hl
        bit 7,(hl)
        ret z
        cp (hl)
        inc hl
        jr nz,.pair
        ld a,(hl)
        ret
