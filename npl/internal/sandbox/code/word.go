package code

// Word is an instruction or an Op, in gopher-lua's layout: from the top, 6 bits
// of opcode, 8 of A, 9 of C and 9 of B. Wide is C and B as one.
type Word uint32

const (
	// Constant is added to B or C to make it an index of constants, not a register.
	Constant = 1 << 8
	// MaxWide is the largest Wide operand.
	MaxWide = 1<<18 - 1
	// MaxJump is the farthest a jump goes.
	MaxJump = MaxWide >> 1
	// MaxOperand is the largest B or C.
	MaxOperand = 1<<9 - 1
)

// Make builds a word. A Wide operand is passed as b, with c zero.
func Make(opcode, a, b, c int) Word { return Word(opcode<<26 | a<<18 | c<<9 | b) }

// Opcode is one of gopher-lua's or, in a prelude, an Op.
func (w Word) Opcode() int { return int(w >> 26) }

// A is a register.
func (w Word) A() int { return int(w>>18) & 0xff }

// B is the first operand.
func (w Word) B() int { return int(w) & MaxOperand }

// C is the second operand.
func (w Word) C() int { return int(w>>9) & MaxOperand }

// Wide is an index of constants or prototypes.
func (w Word) Wide() int { return int(w) & MaxWide }

// The Ops. Operands are registers; b and c in lower case may be constants.
const (
	Move       = iota // A = B
	Load              // A = constant Wide
	GetUpvalue        // A = upvalue B
	SetUpvalue        // upvalue A = b
	NewCell           // A = a cell holding A
	GetCell           // A = what cell B holds
	SetCell           // cell A holds b
	GetGlobal         // A = the global named by constant Wide
	SetGlobal         // the global named by constant Wide = A
	Index             // A = b[c]
	Store             // A[b] = c
	Method            // A, A+1 = b[c], b
	Add               // A = b + c
	Sub               // A = b - c
	Mul               // A = b * c
	Div               // A = b / c
	Mod               // A = b % c
	Pow               // A = b ^ c
	Equal             // A = b == c
	Less              // A = b < c
	LessEqual         // A = b <= c
	Negate            // A = -b
	Not               // A = not b
	Length            // A = #b
	Concat            // A = B .. B+1 .. up to C
	NewTable          // A = a table with room for B items, and for fields if C is 1
	SetList           // A[n+1], ... = the B registers after A (0: all); n is the next word
	PackArg           // A = the varargs as 5.1's "arg" table
	Closure           // A = a function of prototype Wide
	CheckFor          // A, A+1 and A+2 become numbers
	Iterate           // a step of "for ... in" with B variables: see IterateState
)

// IterateState is how many registers from A hold the state of "for ... in": the
// function, its two arguments, and a value that is false once the loop is over.
// The loop's variables follow.
const IterateState = 4
