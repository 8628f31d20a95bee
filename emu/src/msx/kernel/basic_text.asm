; The small routines that machine code uses to read BASIC's text and values.

; SYNCHR: checks that the character at HL is the one after the RST, and goes on as CHRGTR.
; An RST 8 inside the kernel's own ROM leads to the door, with every register as it was.
synchr: ex (sp),hl
        push af
        ld a,h
        add a,a
        jr c,.check
        jp p,.unused
        in a,(PPI_SLOTS)
        and %00001100
        jr nz,.check
.unused:
        pop af
        ex (sp),hl
        jp door
.check: pop af
        ld a,(hl)
        inc hl
        ex (sp),hl
        cp (hl)
        jp nz,syntax_error

; CHRGTR: steps HL to the next character that is not blank, and gives it in A. The carry is set
; for a digit, and Z at the end of a statement. A tokenised number is one character: CONTXT keeps
; the address of the last one met, so that the next step can pass its bytes.
chrgtr: call H_CHRG
        ld a,(CONTXT)
        cp l
        call z,pass_number
.next:  inc hl
        ld a,(hl)
        cp ':'
        ret nc
        cp ' '
        jr z,.next
        jr nc,.plain
        cp TAB
        jr z,.next
        cp LF
        jr z,.next
        ld (CONTXT),hl
.plain: cp '0'
        ccf
        inc a
        dec a
        ret

; If HL is CONTXT, moves it to the last byte of the number there.
pass_number:
        ld a,(CONTXT+1)
        cp h
        ret nz
        ld a,(hl)
        sub $0B
        cp 4
        jr c,.two               ; octal, hexadecimal and lines
        jr z,.one
        sub $1C-$0B
        jr z,.two
        dec a
        jr z,.four
        cp 2
        ret nz
        dup 4
        inc hl
        edup
.four:  inc hl
        inc hl
.two:   inc hl
.one:   inc hl
        ret

; DCOMPR: compares HL with DE. Changes only AF.
dcompr: ld a,h
        sub d
        ret nz
        ld a,l
        sub e
        ret

; GETYPR: the type of DAC as flags: M for an integer, Z for a string, PO for single precision and
; NC for double.
getypr: ld a,(VALTYP)
        cp 8
        jr nc,.double
        sub 3
        or a
        scf
        ret
.double:
        sub 3
        or a
        ret

; ISFLIO: resets Z if BASIC's input or output is going to a file. Changes only AF.
isflio: call H_ISFL
        push hl
        ld hl,(PTRFIL)
        ld a,h
        or l
        pop hl
        ret
