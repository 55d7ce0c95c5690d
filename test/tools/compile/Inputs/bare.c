/* Starts `test` with no C library, in the worst floating-point mode that the
 * target has, and fails if that mode has changed by the end. */
#include <stddef.h>
#include <stdint.h>

void test(void);

#if defined(__wasm__)
__attribute__((import_module("env"),
               import_name("write"))) void emit(const char *text, size_t size);

void _start(void) { test(); }
#else
#if defined(__x86_64__)
enum { kWrite = 1, kExit = 60, kMode = 0xdfc0, kModeBits = 0xffc0 };
static long call(long number, long a, long b, long c) {
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c)
                   : "rcx", "r11", "memory");
  return number;
}
static unsigned long mode(void) { return __builtin_ia32_stmxcsr(); }
static void setMode(unsigned value) { __builtin_ia32_ldmxcsr(value); }
#define ENTRY __attribute__((force_align_arg_pointer))
#else
#if defined(__aarch64__)
enum { kWrite = 64, kExit = 93 };
#define NUMBER "x8"
#define REGISTER(n) "x" #n
#define GET "mrs %0, fpcr"
#define SET "msr fpcr, %0"
#else
enum { kWrite = 4, kExit = 1 };
#define NUMBER "r7"
#define REGISTER(n) "r" #n
#define GET "vmrs %0, fpscr"
#define SET "vmsr fpscr, %0"
#endif
enum { kMode = 0x1400000, kModeBits = 0x3c00000 };
static long call(long number, long a, long b, long c) {
  register long n __asm__(NUMBER) = number;
  register long r0 __asm__(REGISTER(0)) = a;
  register long r1 __asm__(REGISTER(1)) = b;
  register long r2 __asm__(REGISTER(2)) = c;
  __asm__ volatile("svc 0" : "+r"(r0) : "r"(n), "r"(r1), "r"(r2) : "memory");
  return r0;
}
static unsigned long mode(void) {
  unsigned long value;
  __asm__ volatile(GET : "=r"(value));
  return value;
}
static void setMode(unsigned long value) { __asm__ volatile(SET ::"r"(value)); }
#define ENTRY
#endif

static void emit(const char *text, size_t size) {
  call(kWrite, 1, (long)text, (long)size);
}

ENTRY void _start(void) {
  setMode(kMode);
  test();
  call(kExit, (mode() & kModeBits) != kMode, 0, 0);
}
#endif

void print(const char *line) {
  size_t size = 0;
  while (line[size])
    ++size;
  emit(line, size);
  emit("\n", 1);
}

void *memcpy(void *to, const void *from, size_t size) {
  while (size--)
    ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((char *)to)[size] = (char)byte;
  return to;
}

#ifdef __arm__
/* What libgcc asks of a C library. */
void raise(void) { __builtin_trap(); }
void __aeabi_unwind_cpp_pr0(void) {}
#endif
