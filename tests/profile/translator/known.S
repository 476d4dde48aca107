/* Kernels whose work is known, for call.c. Each is given a zeroed buffer in rdi. What the CPU lacks is skipped, so each
 * such instruction ends its block. A `ret` reads 8 bytes. */
    .intel_syntax noprefix

.macro kernel name
    .globl \name
\name:
.endm

.macro alone instruction:vararg
    \instruction
    jmp 9f
9:
.endm

.macro mask register, bits
    mov rax, \bits
    kmovq \register, rax
.endm

kernel sse
    mov ecx, 3000000
1:  addsd xmm0, [rdi]
    mulpd xmm1, xmm2
    sqrtps xmm3, xmm3
    divss xmm4, xmm5
    movups [rdi + 16], xmm1
    cvtsi2sd xmm6, ecx
    cmppd xmm6, xmm6, 0
    pmaxsd xmm7, xmm7
    prefetcht0 [rdi]
    nop dword ptr [rdi]
    lea rax, [rdi + 8]
    dec ecx
    jnz 1b
    ret

kernel x87
    fld1
    fadd qword ptr [rdi]
    fmul st, st(0)
    fsqrt
    fchs
    fstp tbyte ptr [rdi]
    ret

kernel flags_live_in_loop
    mov ecx, 1000000
    stc
1:  adc qword ptr [rdi], 0
    addsd xmm0, xmm0
    dec ecx
    jnz 1b
    ret

/* The handler steps over an instruction while the flags are in their slot: the count is 2 if they come back. */
kernel flags_past_handler
    mov ecx, 2
    mov al, 0x7f
    add al, 1
    jmp 1f
1:  rep stosb
    ud1 eax, eax
    jno 2f
    jns 2f
    addpd xmm0, xmm0
2:  ret

/* Shifts by zero leave the flags as they were. */
kernel flags_past_shifts
    xor ecx, ecx
    jmp 1f
1:  shl rax, cl
    shl rax, 0
    jnz 2f
    addpd xmm0, xmm0
2:  ret

/* A hot function passes the carry back to a caller that is first met later. The count is 1,000,000 if it arrives. */
kernel flags_past_return
    mov ecx, 1000000
1:  call 3f
    dec ecx
    jnz 1b
    mov ecx, 1000000
2:  call 3f
    jc 4f
    addsd xmm0, xmm0
4:  dec ecx
    jnz 2b
    ret
3:  clc
    ret

kernel strings
    lea rsi, [rdi + 4096]
    mov byte ptr [rsi + 1009], 1
    mov ecx, 1000
    rep movsb
    mov rcx, -1
    repe cmpsb
    mov ecx, 50
    rep stosq
    rep stosq
    ret

kernel avx2
    vfmadd231pd ymm0, ymm1, [rdi]
    vfnmsub132ss xmm0, xmm1, xmm2
    vaddsubps ymm0, ymm1, ymm2
    vpmaddubsw ymm0, ymm1, ymm2
    vmovntpd [rdi], ymm0
    ret

kernel avx2_masks
    mov qword ptr [rdi], -1
    mov qword ptr [rdi + 24], -1
    vmovdqu ymm2, [rdi]
    vpxor xmm1, xmm1, xmm1
    vmaskmovpd ymm0, ymm2, [rdi]
    vmaskmovps [rdi + 64], ymm2, ymm0
    vmovdqa ymm3, ymm2
    vgatherdpd ymm0, [rdi + xmm1 * 8], ymm2
    vpcmpeqd xmm3, xmm3, xmm3
    vgatherqps xmm0, [rdi + xmm1 * 4], xmm3
    ret

kernel avx512_masks
    mask k1, 0xff0b
    vfmadd231pd zmm0{k1}, zmm1, [rdi]
    vaddpd zmm0{k1}{z}, zmm1, [rdi]{1to8}
    vmulps zmm0{k1}, zmm1, zmm2
    vdivpd xmm0{k1}, xmm1, xmm2
    vaddsd xmm0{k1}, xmm1, xmm2
    kxorw k1, k1, k1
    vaddsd xmm0{k1}, xmm1, xmm2
    vsubpd zmm0, zmm1, zmm2
    mask k2, 0x8000000100000003
    vmovdqu8 [rdi]{k2}, zmm0
    ret

kernel avx512_gathers
    vpxord zmm17, zmm17, zmm17
    mask k1, 0x107
    vgatherdpd zmm0{k1}, [rdi + ymm17 * 8]
    mask k1, 0xffff
    vscatterqps [rdi + xmm17 * 4]{k1}, xmm0
    mask k1, 0x11
    vcompresspd [rdi]{k1}, zmm0
    ret

kernel low_precision
    alone vfmadd231ph zmm0, zmm1, zmm2
    alone vaddsh xmm0, xmm1, xmm2
    alone vfmulcph ymm0, ymm1, ymm2
    alone vdpbf16ps zmm0, zmm1, zmm2
    alone vpdpbusd zmm0, zmm1, zmm2
    ret

/* Tile 0 is 10 rows of 12 sums; tiles 1 and 2 are 24 bytes deep. */
kernel amx
    mov byte ptr [rdi], 1
    mov dword ptr [rdi + 16], 48 + (24 << 16)
    mov dword ptr [rdi + 20], 48
    mov dword ptr [rdi + 48], 10 + (10 << 8) + (6 << 16)
    alone ldtilecfg [rdi]
    mov ecx, 64
    alone tileloadd tmm1, [rdi + rcx]
    alone tdpbf16ps tmm0, tmm1, tmm2
    alone tdpbssd tmm0, tmm1, tmm2
    alone tilestored [rdi + rcx + 64], tmm0
    ret

    .section .note.GNU-stack, "", @progbits
