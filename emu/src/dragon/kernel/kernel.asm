; build: asm198x --dialect lwasm kernel.asm -o kernel.rom
;
; The built-in Dragon 32 kernel: 16 KiB at $8000.
;
; It starts the machine, keeps the clock, scans the keyboard, prints, and offers the routines that
; machine code is known to call, each at its documented address. The BASIC interpreter is not
; here: it runs in the host whenever the CPU stands at GATE.
;
; The files follow each other in address order. Every byte between routines is SWI, which leads
; to DOOR, where BASIC serves the addresses of its routines, and for any other to LACKING. Routines expect the direct page register to be 0.

; `align ADDRESS,TRAP` moves on to an address. A routine that overran it would make the image too
; long to be built in.
TRAP    equ $3F

        include "workspace.asm"

        org $8000
        jmp InitHardware        ; $8000
        jmp InitWorkspace       ; $8003
        jmp ScanKeys            ; $8006
        jmp Blink               ; $8009
        jmp ScreenOut           ; $800C
        jmp NoPrinter           ; $800F
        jmp ReadJoysticks       ; $8012
        jmp MotorOn             ; $8015
        jmp MotorOff            ; $8018
        jmp WriteLeader         ; $801B
        jmp WriteByte           ; $801E
        jmp ReadLeader          ; $8021
        jmp ReadByte            ; $8024
        jmp ReadBit             ; $8027

        include "gate.asm"
        include "calls.asm"

        align $A000,TRAP
        fdb ScanKeys,CharOut,ReadLeader,ReadBlock,WriteBlock,ReadJoysticks,WriteLeader

        include "display.asm"
        include "reset.asm"
        include "console.asm"
        include "blocks.asm"
        include "sound.asm"
        include "hardware.asm"
        include "keyboard.asm"
        include "screen.asm"
        include "ports.asm"

; The CPU reads these at $FFF0.
        align $BFF0,TRAP
        fdb 0,SWI3VEC,SWI2VEC,FIRQVEC,IRQVEC,Swi,NMIVEC,Reset
