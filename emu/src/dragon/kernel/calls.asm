; The parts of BASIC that machine code calls, less those that the interpreter serves at DOOR.

        align $8342,TRAP
MemoryError
        ldb #12
Error   jsr USERERROR           ; $8344: stops with the error in B
        jsr SYSTEMERROR
        jmp FAIL

; Makes each line of the program point to the next.
        align $83ED,TRAP
Relink  ldu <PROGRAM
Relink1 ldd ,u
        beq Relink3
        leax 4,u
Relink2 tst ,x+
        bne Relink2
        stx ,u
        leau ,x
        bra Relink1
Relink3 rts

; What comes before a statement when the program has set the hook. A hook can keep BREAK from
; being seen by returning four bytes late.
        align $8510,TRAP
Between jsr NEXTHOOK
        andcc #$AF
        bsr Poll
        rts

; Looks at the keyboard between statements: stops on BREAK, waits after SHIFT+@, and keeps any
; other new key in LASTKEY. Changes A.
Changed jmp PollKeys
Poll    clr KEYCOLS             ; $851B
        lda KEYROWS
        ora #$80
        cmpa ROWS
        bne Changed
        rts

        align $852B,TRAP
        jmp Paused              ; waits for a key in the same way

        align $8882,TRAP
TypeError
        ldb #24
        jmp Error

        align $89B4,TRAP
SyntaxError
        ldb #2
        jmp Error

; Gives the argument of USR in D. From $8B29 it may not be negative.
        align $8B29,TRAP
        lda <FACSIGN
        bmi CallError
ToInteger                       ; $8B2D
        jmp Integer

        align $8B8D,TRAP
CallError
        ldb #8
        jmp Error

; Makes D the result of USR; from $8C36, B alone.
        align $8C35,TRAP
        fcb $21                 ; BRN, over the next byte
        clra
FromInteger                     ; $8C37
        tsta
        bpl FromUnsigned
        coma
        comb
        addd #1
        bsr FromUnsigned
        com <FACSIGN
        rts
FromUnsigned
        clr <VALTYP
        clr <FACSIGN
        ldx #0
        stx <FAC+3
        ldx #$90
        std <FAC+1
        bmi From3
        bne From2
        stb <FAC
        rts
From2   leax -1,x
        lslb
        rola
        bpl From2
        std <FAC+1
From3   tfr x,d
        stb <FAC
        rts

        align $90A1,TRAP
NewLine lda #ENTER
        jmp CharOut

        align $90E5,TRAP
        jmp PrintString
        align $90F5,TRAP
        lda #$20                ; prints a space
        fcb $8C                 ; CMPX, over the next two bytes
        lda #$3F                ; $90F8: prints a question mark
        jmp CharOut

; Prints D as an unsigned number.
        align $957A,TRAP
        bra PrintNumber
        align $9590,TRAP
PrintNumber
        clr ,-s                 ; digits are stacked above this zero
Number1 ldx #-1
Number2 leax 1,x
        subd #1000
        bhs Number2
        addd #1000
        pshs x
        ldx #-1
Number3 leax 1,x
        subd #10
        bhs Number3
        addb #10+$30
        pshs b
        lda 2,s                 ; thousands times 100, plus the tens below them
        ldb #100
        mul
        leax d,x
        puls b
        leas 2,s
        pshs b
        tfr x,d
        leax ,x
        bne Number1
Number4 lda ,s+
        beq Number5
        jsr CharOut
        bra Number4
Number5 rts

; Makes the unsigned word at FAC+3 the result of USR.
        align $9C3E,TRAP
        ldd <FAC+3
        jmp FromUnsigned

; The field interrupt: counts TIMER up and SOUNDING down. The direct page may be the program's.
        align $9D3D,TRAP
Irq     lda KEYCOLS+1
        bpl Irq1
        lda KEYCOLS
        ldx TIMER
        leax 1,x
        stx TIMER
        ldx >SOUNDING
        beq Irq1
        leax -1,x
        stx >SOUNDING
Irq1    rti
