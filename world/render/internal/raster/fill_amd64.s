#include "go_asm.h"
#include "textflag.h"

// The twins of the functions in fill.go. They go eight pixels at a time, and may
// write past the tile's right edge, into the spare part of a row.

DATA counting<>+0(SB)/8, $0x0000000100000000
DATA counting<>+8(SB)/8, $0x0000000300000002
DATA counting<>+16(SB)/8, $0x0000000500000004
DATA counting<>+24(SB)/8, $0x0000000700000006
GLOBL counting<>(SB), RODATA|NOPTR, $32

#define ROW (4*const_Stride)

// PUT is Tile.Put at DX, for the depths in Y0 and the lanes whose sign in Y1 is
// clear. Y13 and Y14 are the ties, and Y15 the ID. It uses Y2 and Y3.
#define PUT \
	VMOVDQU   Tile_IDs(DX), Y3 \
	VPCMPGTD  Y3, Y15, Y2      \
	VBLENDVPS Y2, Y13, Y14, Y2 \
	VMULPS    (DX), Y2, Y2     \
	VCMPPS    $14, Y2, Y0, Y2  \
	VPANDN    Y2, Y1, Y1       \
	VBLENDVPS Y1, Y15, Y3, Y3  \
	VMOVDQU   Y3, Tile_IDs(DX) \
	VMOVDQU   (DX), Y2         \
	VBLENDVPS Y1, Y0, Y2, Y2   \
	VMOVDQU   Y2, (DX)

// START points DI at the first pixel.
#define START \
	MOVQ         t+0(FP), DI           \
	MOVQ         offset+8(FP), AX      \
	VBROADCASTSS Tile_ties(DI), Y13    \
	VBROADCASTSS Tile_ties+4(DI), Y14  \
	LEAQ         Tile_Depth(DI)(AX*4), DI

// EDGE gives the edge function of a side, for the columns in Y0.
#define EDGE(side, value) \
	VPBROADCASTD (16+4*side)(SP), value \
	VPBROADCASTD (4*side)(SP), Y1       \
	VPMULLD      Y0, value, value       \
	VPADDD       Y1, value, value

// PIXELS gives a row's depths in Y0 and its outside in the signs of Y1, and moves
// on to the next row.
#define PIXELS \
	VMULPS       Y12, Y11, Y0 \
	VADDPS       Y0, Y10, Y0  \
	VPOR         Y4, Y5, Y1   \
	VPOR         Y6, Y1, Y1   \
	VPADDD       Y7, Y4, Y4   \
	VPADDD       Y8, Y5, Y5   \
	VPADDD       Y9, Y6, Y6   \
	VBROADCASTSS 56(SP), Y2   \
	VADDPS       Y2, Y12, Y12

// The frame holds the edge functions at the first pixel, their steps across and
// down, the first pixel less the first corner, and the number 1.
TEXT ·fillSmallAVX2(SB), NOSPLIT, $64-52
	START
	MOVQ         p+16(FP), SI
	MOVL         id+48(FP), R8
	VMOVD        R8, X15
	VPBROADCASTD X15, Y15
	MOVL         $0x3f800000, 56(SP)

	// The three sides are in the lanes of half a register.
	MOVL         $0x43800000, AX // kernel.Subpixels
	VMOVD        AX, X9
	VPBROADCASTD X9, X9
	VMOVUPS      polygon_x(SI), X0
	VMOVUPS      polygon_y(SI), X1
	VPSHUFD      $0x39, X0, X3
	VPSHUFD      $0x39, X1, X2
	VSUBPS       X2, X1, X2
	VSUBPS       X0, X3, X3
	VBROADCASTSS x+24(FP), X4
	VBROADCASTSS y+28(FP), X5
	VSUBPS       X0, X4, X4
	VSUBPS       X1, X5, X5
	VMOVSS       X4, 48(SP)
	VMOVSS       X5, 52(SP)
	VMULPS       X9, X2, X2
	VMULPS       X9, X3, X3
	VMULPS       X9, X4, X4
	VMULPS       X9, X5, X5
	VCVTTPS2DQ   X2, X2
	VCVTTPS2DQ   X3, X3
	VCVTTPS2DQ   X4, X4
	VCVTTPS2DQ   X5, X5
	VPMULLD      X2, X4, X4
	VPMULLD      X3, X5, X5
	VPADDD       X4, X5, X4
	VPSLLD       $16, X2, X5
	VPADDD       X3, X5, X5
	VPCMPEQD     X6, X6, X6
	VPADDD       X6, X5, X5
	VPSRAD       $31, X5, X5
	VPADDD       X5, X4, X4
	VPSLLD       $8, X2, X2
	VPSLLD       $8, X3, X3
	VMOVDQU      X4, (SP)
	VMOVDQU      X2, 16(SP)
	VMOVDQU      X3, 32(SP)
	VPBROADCASTD 32(SP), Y7
	VPBROADCASTD 36(SP), Y8
	VPBROADCASTD 40(SP), Y9
	VBROADCASTSS polygon_depthY(SI), Y11
	XORL         BX, BX

columns:
	VMOVD        BX, X0
	VPBROADCASTD X0, Y0
	VPADDD       counting<>(SB), Y0, Y0
	EDGE(0, Y4)
	EDGE(1, Y5)
	EDGE(2, Y6)
	VCVTDQ2PS    Y0, Y0
	VBROADCASTSS 48(SP), Y1
	VBROADCASTSS polygon_depthX(SI), Y2
	VBROADCASTSS polygon_depth(SI), Y10
	VADDPS       Y1, Y0, Y0
	VMULPS       Y2, Y0, Y0
	VADDPS       Y0, Y10, Y10
	VBROADCASTSS 52(SP), Y12
	LEAQ         (DI)(BX*4), DX
	MOVQ         height+40(FP), CX
	TESTL        R8, R8
	JEQ          depths

rows:
	PIXELS
	PUT
	ADDQ $ROW, DX
	DECQ CX
	JNE  rows
	JMP  next

depths:
	PIXELS
	VMOVDQU   (DX), Y2
	VMAXPS    Y2, Y0, Y0
	VBLENDVPS Y1, Y2, Y0, Y0
	VMOVDQU   Y0, (DX)
	ADDQ      $ROW, DX
	DECQ      CX
	JNE       depths

next:
	ADDQ $8, BX
	CMPQ BX, width+32(FP)
	JLT  columns
	VZEROUPPER
	RET

TEXT ·fillRunAVX2(SB), NOSPLIT, $0-36
	START
	MOVQ         DI, DX
	MOVQ         width+16(FP), CX
	VBROADCASTSS depth+24(FP), Y4
	VBROADCASTSS step+28(FP), Y5
	MOVL         id+32(FP), AX
	VMOVD        AX, X15
	VPBROADCASTD X15, Y15
	LEAQ         -1(CX), AX
	VMOVD        AX, X6
	VPBROADCASTD X6, Y6
	VMOVDQU      counting<>(SB), Y7
	MOVL         $8, AX
	VMOVD        AX, X8
	VPBROADCASTD X8, Y8

pixels:
	VCVTDQ2PS Y7, Y0
	VMULPS    Y5, Y0, Y0
	VADDPS    Y4, Y0, Y0
	VPSUBD    Y7, Y6, Y1
	PUT
	VPADDD    Y8, Y7, Y7
	ADDQ      $32, DX
	SUBQ      $8, CX
	JGT       pixels
	VZEROUPPER
	RET

TEXT ·hidesAVX2(SB), NOSPLIT, $0-41
	START
	MOVQ         width+16(FP), BX
	VBROADCASTSS depth+32(FP), Y0
	MOVB         $0, ret+40(FP)

columns:
	VMOVD        BX, X1
	VPBROADCASTD X1, Y1
	VPCMPGTD     counting<>(SB), Y1, Y1
	MOVQ         DI, DX
	MOVQ         height+24(FP), CX

rows:
	VCMPPS  $1, (DX), Y0, Y2
	VTESTPS Y1, Y2
	JCC     done
	ADDQ    $ROW, DX
	DECQ    CX
	JNE     rows
	ADDQ    $32, DI
	SUBQ    $8, BX
	JGT     columns
	MOVB    $1, ret+40(FP)

done:
	VZEROUPPER
	RET
