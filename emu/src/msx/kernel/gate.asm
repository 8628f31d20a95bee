; Where machine code meets the built-in BASIC. The gate and the door are in page 0, so that a
; cartridge in page 1 can call the Math-Pack and still have its interrupts.

SYNTAX_ERROR    equ 2
ILLEGAL_CALL    equ 5
TYPE_MISMATCH   equ 13

; These addresses hold no code: the jump leads to the door, and BASIC serves it.
COLD_START      equ $3F80
BREAK_IN        equ $3F81
FAIL            equ $3F82       ; with the error in E
CUT_SHORT       equ $3F83
WARM_START      equ $3F84
NEWSTT          equ $4601

        at $3F00
gate:   jp gate                 ; BASIC runs in place of this instruction
        jp poll_stop
        jp between
        jp notify
        jp offer
        jp call_statement
        jp raise_error
door:   pop hl                  ; BASIC has no routine at the address before the one on the stack
        dec hl
        jp lack

; What comes between statements when the program has set a hook for that. In: HL = the text pointer.
between:
        push hl
        call H_NEWS
        pop de
        call dcompr
        jp nz,NEWSTT
        jp poll_stop

syntax_error:
        ld e,SYNTAX_ERROR
raise_error:
        call H_ERRO
        jp FAIL

        at $3F40
; Calls the hook at IX. Sets the carry if that drops its return address, and so takes over.
offer:  call .call
        scf
        ret
.call:  call jump_to_ix
        inc sp
        inc sp
        or a
        ret

; Calls the hook at IX, which may not do that.
notify: call offer
        ret nc
        jp CUT_SHORT

jump_to_ix:
        jp (ix)

        at $3F60
; Calls the STATEMENT routine of the header at D * 256 in slot C. AF and HL pass both ways.
call_statement:
        push af
        push hl
        ld h,d
        ld l,4
        call header_word
        push de
        pop ix
        ld iyh,c
        pop hl
        pop af
        jp calslt

        at $4003
lacking:                        ; HL = the address that was called
        di
.stay:  halt
        jr .stay

        entry $4010,print_string
        entry $4013,draw_string
; Prints B characters from HL, for the hooks of OUTDO to see.
print_hooked:
        ld a,(hl)
        inc hl
        call outdo
        djnz print_hooked
        ret

        entry $4055,syntax_error
        at $406D
        ld e,TYPE_MISMATCH
        entry $406F,raise_error
        entry $4666,chrgtr

        at NO_ROUTINE
        ld e,ILLEGAL_CALL
        jp raise_error
