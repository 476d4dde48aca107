/* See gates.h. */
#include "layout.h"

#include <sys/syscall.h>

#define SIG_SETMASK 2

    .intel_syntax noprefix

.macro name symbol
    .globl \symbol
    .hidden \symbol
\symbol:
.endm

.macro each_register do
    .set place, AT_REGISTERS
    .irp reg, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    \do \reg
    .set place, place + 8
    .endr
.endm

.macro save reg
    mov gs:[place], \reg
.endm

.macro load reg
    mov \reg, gs:[place]
.endm

.macro vectors operation
    mov eax, SAVED_STATE
    mov edx, 0
    \operation gs:[AT_VECTORS]
.endm

/* Sets the signal mask from [rsi], and keeps the old one in [rdx]. It leaves the flags alone, with a copy in r11. */
.macro set_signal_mask
    mov eax, SYS_rt_sigprocmask
    mov edi, SIG_SETMASK
    mov r10d, 8
    syscall
.endm

    .section .rodata
all_signals:
    .quad -1

    .text

name exit_gate
    each_register save
name exit_gate_saved
    lea rsi, [rip + all_signals]
    mov rdx, gs:[AT_SELF]
    lea rdx, [rdx + AT_SIGNAL_MASK]
    set_signal_mask
name exit_gate_blocked
    mov gs:[AT_FLAGS], r11
    mov rsp, gs:[AT_STACK_TOP]
    push 0 /* the direction flag, and alignment checks */
    popfq
    vectors xsave64
    mov rdi, gs:[AT_SELF]
    call take_exit
resume:
    vectors xrstor64
    push qword ptr gs:[AT_FLAGS]
    popfq
resume_registers:
    mov rsp, gs:[AT_RSP] /* a signal's frame belongs on the program's stack */
    mov rsi, gs:[AT_SELF]
    lea rsi, [rsi + AT_SIGNAL_MASK]
    mov edx, 0
    set_signal_mask
name resume_unblocked
    each_register load
    jmp qword ptr gs:[AT_RESUME]
name resume_end

name signal_gate
    push 0 /* the kernel leaves alignment checks on */
    popfq
    jmp take_signal

name return_from_signal
    mov rsp, rdi
name signal_restorer
    mov rax, SYS_rt_sigreturn
    syscall

name call_on_stack
    push rbp
    mov rbp, rsp
    mov rsp, rdx
    mov rax, rdi
    mov rdi, rsi
    call rax
    leave
    ret

name spawn
    mov r9, rsi
    mov rax, [rdi]
    mov rdx, [rdi + 8 * 2]
    mov rsi, [rdi + 8 * 6]
    mov r8, [rdi + 8 * 8]
    mov r10, [rdi + 8 * 10]
    mov rdi, [rdi + 8 * 7]
    movq xmm0, rsp
    syscall
    test rax, rax
    jz 1f
    ret
1:  movq rax, xmm0
    cmp rax, rsp
    je 2f
    mov [r9 + AT_RSP], rsp /* it was given a stack */
2:  mov rsp, [r9 + AT_STACK_TOP]
    mov rdi, r9
    call begin_child
    jmp resume

name exit_thread
    mov byte ptr [rdi], 0
    mov rdi, rsi
    mov eax, SYS_exit
    syscall

name system_call
    mov rax, rdi
    mov rdi, rsi
    mov rsi, rdx
    mov rdx, rcx
    mov r10, r8
    mov r8, r9
    mov r9, [rsp + 8]
    syscall
    ret

/* The loader calls this to choose a function for the call below, while it relocates the library: before any constructor
 * has run, and so before any thread has started. It goes back to its caller through the code cache, and so does
 * everything after it. */
    .type choose_function, @gnu_indirect_function
choose_function:
    mov edi, 1
    jmp 1f
name start_library_late
    mov edi, 0
1:  push rax
    call start_library
    pop rcx
    test rax, rax
    jz 2f
    pop r11
    each_register save
    jmp resume_registers
2:  ret

    call choose_function@PLT

    .section .note.GNU-stack, "", @progbits
