; The joysticks and the bits of a tape.

; Sets the selector to B: the joystick axis, and the source of sound. Changes A, B and U.
        align $BD41,TRAP
Select  ldu #KEYROWS+1
        bsr Select1
Select1 lda ,u
        anda #$F7
        lsrb
        bcc Select2
        ora #$08
Select2 sta ,u++
        rts

; Measures the four axes, from 0 to 63, into JOYSTICKS. Changes A, B, X and U.
; The sound stays on if it is, and the trials are then heard.
        align $BD52,TRAP
ReadJoysticks
        ldx #JOYSTICKS+4
Joy1    leax -1,x
        tfr x,d
        subb #JOYSTICKS&$FF
        bsr Select
        ldd #$0280              ; the level found so far, and the bit on trial
Joy2    stb ,x
        eora ,x
        sta DAC
        tst KEYROWS
        bmi Joy3
        eora ,x                 ; too high
Joy3    lsrb
        cmpb #2
        bne Joy2
        lsra
        lsra
        sta ,x
        cmpx #JOYSTICKS
        bne Joy1
        rts

; Reads a bit into carry, by the length of the high half of its wave. Changes B.
        align $BDA5,TRAP
ReadBit bsr TimeWave
        cmpb #23
        rts

; Reads a byte into A. Changes B.
        align $BDAD,TRAP
ReadByte
        lda #$80                ; this bit falls out after eight turns
Byte1   bsr ReadBit
        rora
        bcc Byte1
        rts

TimeWave
        ldb DAC
        lsrb
        bcc TimeWave
        pshs a
        clrb
Wave1   incb
        lda DAC
        lsra
        bcs Wave1
        puls a,pc

; Starts the motor and lets it gather speed. Changes A and X.
        align $BDCF,TRAP
MotorOn lda DAC+1
        ora #$08
        sta DAC+1
        ldx <MOTORWAIT
        jmp Delay

; Stops the motor, and allows interrupts again. Changes A.
MotorOff                        ; $BDDC
        lda DAC+1
        anda #$F7
        sta DAC+1
        andcc #$AF
        rts

; Starts the tape, and reads until a leader is under the head.
ReadLeader                      ; $BDE7
        orcc #$50
        bsr MotorOn
Leader1 ldx #48
Leader2 bsr ReadBit
        bcc Leader1
        bsr ReadBit
        bcs Leader1
        leax -1,x
        bne Leader2
        rts

; Writes A, as a wave of 2400 Hz for each 1 and of 1200 Hz for each 0. Keeps all registers.
        align $BE12,TRAP
WriteByte
        pshs a,b,x
        orcc #$01               ; this bit falls out last
        rora
Put1    ldx #19
        bcs Put2
        ldx #42
Put2    ldb #$FC
        bsr HalfWave
        clrb
        bsr HalfWave
        lsra
        bne Put1
        puls a,b,x,pc
HalfWave
        stb DAC
        pshs x
Half1   leax -1,x
        bne Half1
        puls x,pc

; Starts the tape and writes a leader.
        align $BE68,TRAP
WriteLeader
        orcc #$50
        jsr MotorOn
        ldx <LEADERS
        lda #$55
Lead1   bsr WriteByte
        leax -1,x
        bne Lead1
        rts
