; What programs call to read the keyboard, and the STOP key.

CTRL_STOP       equ 3           ; in INTFLG

; Sets Z if the buffer is empty. Changes only AF and HL.
buffer_is_empty:
        ld a,(GETPNT)
        ld hl,PUTPNT
        sub (hl)
        ret

; KILBUF: empties the buffer. Changes only HL.
kilbuf: ld hl,(PUTPNT)
        ld (GETPNT),hl
        ret

; CHSNS: sets Z if no key waits. It also keeps the function keys' row in step with SHIFT.
chsns:  ei
        push hl
        ld a,(NEWKEY+MODIFIER_ROW)
        ld hl,FNKSWI
        xor (hl)
        rrca
        call c,follow_shift
        call buffer_is_empty
        pop hl
        ret

follow_shift:
        push de
        push bc
        call fnksb
        pop bc
        pop de
        ret

; CHGET: waits for a character, with the cursor on, and gives it in A.
chget:  push hl
        push de
        push bc
        call H_CHGE
        call chsns
        jr nz,.take
        call show_waiting_cursor
.wait:  di                      ; EI and HALT are one step, so no key can come between
        call buffer_is_empty
        jr nz,.came
        ei
        halt
        call chsns
        jr .wait
.came:  ei
        call hide_waiting_cursor
.take:  ld hl,INTFLG
        ld a,(hl)
        sub 4
        jr nz,.read
        ld (hl),a
.read:  ld hl,(GETPNT)
        ld c,(hl)
        call next_in_buffer
        ld (GETPNT),hl
        ld a,c
        pop bc
        pop de
        pop hl
        ret

; SNSMAT: A = the keyboard's row A. Changes only AF and C.
snsmat: ld c,a
        di
        in a,(PPI_C)
        and $F0
        add a,c
        out (PPI_C),a
        ei
        in a,(PPI_COLUMNS)
        ret

; BREAKX: sets the carry if CTRL and STOP are down, and then empties the buffer. It reads the
; matrix itself, and so works with interrupts off. Changes only AF.
breakx: in a,(PPI_C)
        and $F0
        or KEY_STOP/8
        out (PPI_C),a
        in a,(PPI_COLUMNS)
        and 1<<(KEY_STOP&7)
        ret nz
        in a,(PPI_C)
        dec a
        out (PPI_C),a
        in a,(PPI_COLUMNS)
        and 1<<CTRL_BIT
        ret nz
        push hl
        call kilbuf
        ld hl,OLDKEY+KEY_STOP/8 ; the next scan is not to see a new press
        res KEY_STOP&7,(hl)
        pop hl
        ld (QUIET),a
        ld a,FIRST_REPEAT
        ld (REPCNT),a
        scf
        ret

; ISCNTC: acts on INTFLG, and breaks into BASIC for CTRL+STOP. Changes only AF.
iscntc: call poll_stop
        ret nc
        jp BREAK_IN

; Acts on INTFLG. STOP pauses until it is pressed again. CTRL+STOP raises the program's
; trap if it has one; if not, INTFLG stays and the carry is set, for BASIC to break.
; Changes only AF.
poll_stop:
        ld a,(BASROM)
        or a
        ret nz
        ei
        ld a,(INTFLG)
        or a
        ret z
        push hl
        push de
        push bc
        cp CTRL_STOP
        call nz,pause
        ld hl,INTFLG
        ld a,(hl)
        ld (hl),0
        xor CTRL_STOP
        call z,ctrl_stop
        pop bc
        pop de
        pop hl
        ret

pause:  xor a
        ld (INTFLG),a
        call show_waiting_cursor
.wait:  di
        ld a,(INTFLG)
        or a
        jr nz,.over
        ei
        halt
        jr .wait
.over:  ei
        jp hide_waiting_cursor

ctrl_stop:
        call kilbuf
        ld hl,(CURLIN)
        inc hl
        ld a,h
        or l
        jr z,.break
        ld hl,(TRAP_STOP+1)
        ld a,h
        or l
        jr z,.break
        ld hl,TRAP_STOP
        bit 0,(hl)
        jr z,.break
        di
        call raise_trap
        ei
        or a
        ret
.break: ld a,CTRL_STOP
        ld (INTFLG),a
        scf
        ret
