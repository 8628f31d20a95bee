; Reading, writing and calling other slots. The machine has no expanded slot, so only the two low
; bits of a slot number count. All of these return with interrupts off.

; In: A = slot, H = an address's high byte. Out: A = the slot register with that page changed,
; D = the register as it is. Keeps E and HL.
slot_selection:
        di
        and 3
        ld b,a
        ld c,%11111100
        bit 7,h
        jr z,.half
        dup 4
        rlc b
        edup
        ld c,%11001111
.half:  bit 6,h
        jr z,.merge
        dup 2
        rlc b
        rlc c
        edup
.merge: in a,(PPI_SLOTS)
        ld d,a
        and c
        or b
        ret

; RDSLT: A = the byte at HL of slot A. Page 0 is reached from RAM, and the rest from here.
rdslt:  call slot_selection
        bit 7,h
        jr nz,.high
        call RDPRIM
        ld a,e
        ret
.high:  out (PPI_SLOTS),a
        ld e,(hl)
        ld a,d
        out (PPI_SLOTS),a
        ld a,e
        ret

; WRSLT: writes E at HL of slot A.
wrslt:  call slot_selection
        bit 7,h
        jp z,WRPRIM
        out (PPI_SLOTS),a
        ld (hl),e
        ld a,d
; WSLREG: sets the slot register.
wslreg: out (PPI_SLOTS),a
        ret

; RSLREG: reads the slot register.
rslreg: in a,(PPI_SLOTS)
        ret

; ENASLT: puts slot A in the page of HL.
enaslt: call slot_selection
        out (PPI_SLOTS),a
        ret

; CALLF: calls the slot and address that follow the RST.
callf:  ex (sp),hl
        push af
        push de
        ld a,(hl)
        ld iyh,a
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push de
        pop ix
        pop de
        pop af
        ex (sp),hl
        jr calslt

; CALBAS: calls IX in the firmware's slot.
calbas: ld iy,0
; CALSLT: calls IX in the slot in IY's high byte. AF, BC, DE and HL pass both ways.
calslt: exx
        ex af,af'
        push ix
        pop hl
        ld a,iyh
        bit 7,h
        jr z,.enter
        and 3                   ; nothing lies above the ROM, but its filler reads as such an address
        jr z,lack
.enter: call slot_selection
        push de
        exx
        jp CLPRIM

; Stops the machine for a call of the address HL, which this kernel lacks.
lack:   di
        in a,(PPI_SLOTS)
        and %11110000
        out (PPI_SLOTS),a
        jp lacking
