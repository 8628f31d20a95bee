; What only the built-in BASIC calls, and the bodies of routines that have no room at their own
; addresses. The stock ROM has tables here, so no program jumps in.

; These addresses hold no code: the jump leads to DOOR, and BASIC serves it.
COLDBASIC equ $8038
BREAKIN equ $8039
CUTSHORT equ $803A
FAIL    equ $835E               ; with the error in B
PROMPT  equ $8371
NEXTSTATEMENT equ $849F

        align $8040,TRAP
GATE    jmp GATE                ; the host takes over here
LACKING jmp Halt                ; the host reports that the address in X was called
        jmp PrintBytes          ; $8046
        jmp Tone                ; $8049
        jmp Hooked              ; $804C
        jmp Notify              ; $804F
        jmp Offer               ; $8052
DOOR    puls x                  ; BASIC has no routine at the address before the one on the stack
        leax -1,x
        bra LACKING

; Calls the hook at U. Sets the carry if that drops its return address, and so takes over.
        align $8060,TRAP
Offer   bsr Offer1
        orcc #$01
        rts
Offer1  jsr ,u
        leas 2,s
        andcc #$FE
        rts

; Calls the hook at U, which may not do that.
Notify  bsr Offer
        bcs CUTSHORT
        rts

; Between, for a hook that may move the text pointer.
        align $8078,TRAP
Hooked  ldx <TEXTPTR
        pshs x
        jsr Between
        puls x
        cmpx <TEXTPTR
        lbne NEXTSTATEMENT
        rts

Halt    orcc #$50
        bra Halt

NoPrinter
        ldx #$800F
        bra LACKING

; A SWI in this ROM leads to DOOR, with every register as it was. Any other is the program's own.
Swi     ldx 10,s
        cmpx #$8000
        bls Swi1
        cmpx #CARTRIDGE
        bhi Swi1
        puls cc,a,b,dp,x,y,u
        bra DOOR
Swi1    ldx 4,s
        jmp SWIVEC

; Prints B bytes from X, as CharOut would. Changes A, B and X.
PrintBytes
        lda OUTHOOK
        cmpa #$39               ; RTS: nobody is listening
        bne PrintHooked
        jsr TextMode
Print1  lda ,x+
        jsr ScreenOut
        decb
        bne Print1
        rts
PrintHooked
        lda ,x+
        jsr CharOut
        decb
        bne PrintHooked
        rts

; Prints from X+1 up to a zero or a quotation mark, and leaves X after the last character printed.
; The length is kept in a byte, and programs with longer strings are written around that.
PrintString
        leax 1,x
        pshs x
        ldb #-1
String1 incb
        lda ,x+
        beq String2
        cmpa #$22
        bne String1
String2 puls x
        tstb
        bne PrintHooked
        rts

; Plays a square wave for Y fields, with the DAC at A and B for X cycles each. X = 0 is a rest.
Tone    pshs a,b,x,y,u
        sty <SOUNDING
        jsr SelectDac
        ldd 2,s
        beq Rest
        subd #37                ; what a half wave takes besides its delay
        bhi Tone1
        ldd #0
Tone1   pshs b
        lsra
        rorb
        lsra
        rorb
        lsra
        rorb
        tfr d,y                 ; the delay: so many turns of 8 cycles
        puls b
        andb #6
        lsrb
        negb
        ldu #Tone3
        leau b,u                ; and up to three NOPs
        ldd ,s
        bra Tone4
        nop
        nop
        nop
Tone3   sta DAC
        exg a,b
        leax 1,y
Tone5   leax -1,x
        bne Tone5
Tone4   ldx <SOUNDING
        beq Tone6
        jmp ,u
Rest    ldx <SOUNDING
        bne Rest
Tone6   jsr SoundOff
        puls a,b,x,y,u,pc

; The rest of Poll, once the keyboard has changed.
PollKeys
        jsr ScanColumns
        beq Poll3
Poll1   cmpa #BREAK
        lbeq BREAKIN
        cmpa #PAUSE
        beq Paused
        sta <LASTKEY
Poll3   rts
Paused  jsr ScanKeys
        beq Paused
        bra Poll1

; The rest of ToInteger: rounds FAC down, into D.
Integer tst <VALTYP
        lbne TypeError
        ldb <FAC
        beq Integer4
        subb #$90
        lbhi CallError
        pshs b,x
        ldx <FAC+3              ; not zero once any bit of a fraction has been seen
        ldd <FAC+1
        tst ,s
        beq Integer2
Integer1
        lsra
        rorb
        bcc Integer5
        ldx #1
Integer5
        inc ,s
        bne Integer1
Integer2
        tst <FACSIGN
        bpl Integer3
        coma
        comb
        leax ,x
        bne Integer6
        addd #1
Integer6
        tsta
        lbpl CallError
        leas 1,s
        puls x,pc
Integer3
        tsta
        lbmi CallError
        leas 1,s
        puls x,pc
Integer4
        clra
        rts

; Writes the low B bits of A to the SAM, from the bit that X clears; or the seven of a page.
PageBits
        ldb #7
SamBits lsra
        bcc Bits1
        sta 1,x
        bra Bits2
Bits1   sta ,x
Bits2   leax 2,x
        decb
        bne SamBits
        rts

; The rest of WaitKey.
AwaitKey
        pshs b,x
Await1  jsr Blink
        jsr ScanKeys
        beq Await1
        ldb #BLANK
        stb [CURSOR]
        tsta
        puls b,x,pc

; BASIC's workspace at a cold start, for Scatter.
Values  fcb 1
        fdb $0000
        fcb $1E
        fcb 4
        fdb $000B,$01A9,$01A4   ; the stack of string descriptors
        fcb 16
        fdb PROGRAM,$1E01,$1E03,$1E03,$1E03,$7F36,$7FFE,0,$7FFE
        fcb 2
        fdb $0033,$1E00         ; READ's place
        fcb 6
        fdb CURLIN,$FFFF
        fcb 16,16,0,32          ; the screen's comma width, last field, column and width
        fcb 4
        fdb WARMVEC,WarmStart,$7FFE
        fcb 14
        fdb $009D,CallError     ; where EXEC goes
        inc <TEXTPTR+1          ; NEXTCHAR
        fcb $26,2               ; BNE, over the next instruction
        inc <TEXTPTR
        lda >$1E00              ; $A5 reads the same character again
        jmp Classify
        fcb 13
        fdb $00B0,USRTABLE
        fcb 3,0,0,0,0           ; the graphics colours and PMODE
        fdb $0C00
        fcb 16
        fdb $0600               ; the end, width and start of the graphics screen
        fcb $06                 ; and of its pages
        fcb 4
        fdb $00C7,128,96        ; the graphics cursor
        fcb 5
        fdb $00DE
        fcb 2,$BA,$42,4,2       ; PLAY's octave, DAC levels, length and tempo
        fcb 6
        fdb IRQVEC
        jmp Irq
        jmp Firq
        fcb 5
        fdb SEED
        fcb $80,$4F,$C7,$52,$59
        fcb 7
        fdb $012D,SyntaxError   ; where an added statement goes
        fcb 0,0,0
        fdb SyntaxError         ; and an added function
        fcb 0

; The drivers' workspace, for Scatter.
DriverValues
        fcb 13
        fdb BLINKS
        fcb 50
        fdb 128                 ; LEADERS
        fcb 18,10,18            ; thresholds for the waves of a tape
        fdb $DA5C,$045E         ; MOTORWAIT is 0.5 s and DEBOUNCE 10.1 ms
        fcb 16,116,132          ; a printer's comma width, last field and width
        fcb 5
        fdb CAPS-1
        fcb $FF,$FF,1,13,10     ; with a printer's end of line
        fcb 9
        fdb ROWS
        fcb $FF,$FF,$FF,$FF,$FF,$FF,$FF,$FF,$FF
        fcb 0

; What each key gives, in the order of the matrix: alone, and then with SHIFT.
KeyCodes
        fcc "0123456789:;,-./@ABCDEFGHIJKLMNOPQRSTUVWXYZ^"
        fcb $0A,BACKSPACE,$09,$20,ENTER,CLEAR,BREAK
        fcb CASE,$21,$22
        fcc "#$%&'()*+<=>?"
        fcb PAUSE
        fcc "abcdefghijklmnopqrstuvwxyz_["
        fcb RUBOUT,$5D,$20,ENTER,$5C,BREAK

; The rest of ScreenOut.
ScrollUp
        ldx #TEXT
Scroll1 ldd 32,x
        std ,x++
        cmpx #TEXTEND-32
        bne Scroll1
        stx <CURSOR
        jsr BlankRow
        puls a,b,x,pc
