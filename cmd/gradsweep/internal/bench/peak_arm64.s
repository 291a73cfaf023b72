#include "textflag.h"

#define FOUR(DO, a, b, c, d) DO(a); DO(b); DO(c); DO(d)
#define EVERY_CHAIN(DO) \
	FOUR(DO, V0, V1, V2, V3); FOUR(DO, V4, V5, V6, V7); FOUR(DO, V8, V9, V10, V11); \
	FOUR(DO, V12, V13, V14, V15); FOUR(DO, V16, V17, V18, V19); FOUR(DO, V20, V21, V22, V23)
#define CLEAR(v) VEOR v.B16, v.B16, v.B16
#define MULTIPLY_ADD(v) VFMLA V31.S4, V31.S4, v.S4

// func neonMultiplyAdds(rounds int)
TEXT ·neonMultiplyAdds(SB), NOSPLIT, $0-8
	MOVD rounds+0(FP), R0
	CLEAR(V31)
	EVERY_CHAIN(CLEAR)

round:
	EVERY_CHAIN(MULTIPLY_ADD)
	SUB  $1, R0
	CBNZ R0, round
	RET
