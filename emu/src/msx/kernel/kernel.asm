; build: asm198x --dialect sjasmplus kernel.asm -o kernel.rom
;
; The built-in MSX kernel: 32 KiB at $0000 of slot 0, written from the MSX Technical Handbook and
; from observed behaviour. It offers the MSX1 BIOS. BASIC itself is not here: the emulator
; interprets it whenever the CPU is at the gate.
;
;   $0000  the documented entry points
;   $01B6  the routines
;   $1BBF  the font, where programs that ignore CGTABL expect it
;   $23BF  the keyboard layout
;   $3F00  the gate, and the ways between machine code and BASIC
;
; Every other byte is RST 8, which SYNCHR takes to the door. There BASIC serves the addresses of its
; routines, such as the Math-Pack's, and any other stops the run.
;
; A routine's comment gives its inputs, its outputs and what it keeps. Public routines keep at
; least the registers that the handbook promises, and end with interrupts as it says.

UNUSED  equ $CF                 ; RST 8

; Continues at a fixed address.
        macro at address
        assert $ <= address
        ds address-$,UNUSED
        endm

        include "hardware.asm"
        include "work_area.asm"

        org 0
        include "entries.asm"

        at $01B6
        include "reset.asm"
        include "slots.asm"
        include "interrupt.asm"
        include "keyboard.asm"
        include "input.asm"
        include "vdp.asm"
        include "screen_modes.asm"
        at $0BF2                ; cell_address, which programs call though no manual lists it
        include "text_rows.asm"
        include "console.asm"
        include "function_keys.asm"
        include "editor.asm"
        include "pixels.asm"
        include "paint.asm"
        include "graphic_text.asm"
        include "sound.asm"
        include "controllers.asm"
        include "tape.asm"
        include "printer.asm"
        include "basic_text.asm"

        at $1BBF
        include "font.asm"
        include "keymap.asm"
        assert $ <= $2680

        include "gate.asm"

        at $8000
