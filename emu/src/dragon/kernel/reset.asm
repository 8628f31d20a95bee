; Reset, and the start of a cartridge.

        align $B3B4,TRAP
Reset   orcc #$50
        clra
        tfr a,dp
        ldy #Reset1
        jmp InitHardware
Reset1  lds #BUFFEREND+1
        lda <WARM
        cmpa #$55
        bne ColdStart
        ldx <WARMVEC
        lda ,x
        cmpa #$12               ; NOP
        bne ColdStart
        jmp ,x

        align $B400,TRAP
ColdStart
        orcc #$50
        lds #$7F34
        ldu #TEXT
        ldd #0
        tfr d,x
Cold1   pshu d,x
        cmpu #0
        bne Cold1
        std $1E00               ; an empty program
        sta $1E02
        jsr Furnish
        ldd CARTRIDGE
        cmpd #$444B             ; "DK": a cartridge that adds to BASIC
        lbeq CARTRIDGE+2
        andcc #$AF              ; a cartridge's FIRQ comes now
        lda #$55
        sta <WARM
        jmp COLDBASIC

        align $B44F,TRAP
WarmStart
        nop
        lds <STACKTOP
        leas -2,s
        clr <DEVICE
        jsr StartClock
        jsr ClearScreen
        jmp PROMPT

        align $B469,TRAP
Firq    tst VDGMODE+1
        bmi Firq1
        rti
Firq1   ldy #Firq2
        jmp InitHardware
Firq2   lda #$34                ; CART has done its work
        sta VDGMODE+1
        clr <WARM
        jmp CARTRIDGE

; Gives the workspace its first values, clears the screen and starts the clock.
Furnish jsr InitWorkspace
        ldu #Values
        jsr Scatter
        ldx #USRTABLE
        ldd #CallError
Furnish1
        std ,x++
        cmpx #USRTABLE+20
        bne Furnish1
        ldx #HOOKS
        ldd #$3939              ; RTS
Furnish2
        sta ,x+
        cmpx #HOOKSEND
        bne Furnish2
        jsr ClearScreen
StartClock
        lda KEYCOLS+1
        ora #$01
        sta KEYCOLS+1
        rts

; Copies a table at U of runs: a length, an address and the bytes. A zero length ends it.
Scatter ldb ,u+
        beq Scatter2
        ldx ,u++
Scatter1
        lda ,u+
        sta ,x+
        decb
        bne Scatter1
        bra Scatter
Scatter2
        rts
