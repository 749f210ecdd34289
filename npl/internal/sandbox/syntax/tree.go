package syntax

import "strings"

// Variable is one declaration of a local.
type Variable struct {
	Name      string
	Used      bool
	Captured  bool // an inner function uses it
	Assigned  bool // it is the target of an assignment
	Outermost bool // it is in the file's own block
	Register  int  // for the code generator to fill in

	owner   *Function
	shadows *Variable
}

// DistinctName is the name, with a prime for each variable that it hides.
func (v *Variable) DistinctName() string {
	primes := 0
	for hidden := v.shadows; hidden != nil; hidden = hidden.shadows {
		primes++
	}
	return v.Name + strings.Repeat("'", primes)
}

// Expr is an expression. The Line of a node is where its errors are reported.
type Expr interface{ expr() }

// The expressions.
type (
	// Nil is nil.
	Nil struct{}
	// Bool is true or false.
	Bool bool
	// Number is a numeral, or arithmetic on numerals.
	Number float64
	// String is a string literal.
	String string
	// Varargs is "...".
	Varargs struct{}
	// Local names a variable of the function it is in.
	Local struct{ *Variable }
	// Upvalue names a variable of an enclosing function.
	Upvalue struct {
		*Variable
		Index int
	}
	// Global is any other name.
	Global struct {
		Name string
		Line int
	}
	// Index is Object[Key].
	Index struct {
		Object, Key Expr
		Line        int
	}
	// Call calls Callee, or its method if Method is not empty.
	Call struct {
		Callee Expr
		Method string
		Args   []Expr
		Line   int
	}
	// Paren is an expression in parentheses: one value, and not assignable.
	Paren struct{ Inner Expr }
	// Unary applies Minus, Not or Hash.
	Unary struct {
		Op      Token
		Operand Expr
		Line    int
	}
	// Binary applies any other operator.
	Binary struct {
		Op          Token
		Left, Right Expr
		Line        int
	}
	// Table is a constructor.
	Table struct{ Fields []Field }
	// Function is a function, or a whole chunk.
	Function struct {
		Params        []*Variable
		Variadic      bool
		Arg           *Variable // 5.1's "arg", in variadic functions
		UsesVarargs   bool
		Upvalues      []*Variable
		Body          []Stmt
		Line, EndLine int
		parent        *Function
		locals, loops int // open at this point of the parse
	}
)

// Field is an entry of a constructor. Key is nil for an item of its list.
type Field struct {
	Key, Value Expr
	// Line is where it ends, and Start where it begins.
	Line, Start int
}

// Stmt is a statement.
type Stmt interface{ stmt() }

// The statements, besides Call.
type (
	// Declare is "local".
	Declare struct {
		Variables []*Variable
		Values    []Expr
		Line      int
	}
	// DeclareFunction is "local function".
	DeclareFunction struct {
		Variable *Variable
		Function *Function
	}
	// Assign is an assignment, or a function statement.
	Assign struct {
		Targets, Values []Expr
		Line            int
	}
	// Block is "do ... end".
	Block []Stmt
	// Branches is "if", with a Clause for each condition and for "else".
	Branches []Clause
	// Loop is "while", or "repeat" if TestAfter is set.
	Loop struct {
		Clause
		TestAfter bool
	}
	// NumericFor has three Values: start, limit and step.
	NumericFor struct {
		Declare
		Body []Stmt
	}
	// GenericFor is "for ... in".
	GenericFor struct {
		Declare
		Body []Stmt
	}
	// Results is "return".
	Results struct {
		Values []Expr
		Line   int
	}
	// Leave is "break".
	Leave struct{}
)

// Clause is a condition and what it guards. Condition is nil for "else".
type Clause struct {
	Condition Expr
	Body      []Stmt
	Line      int
}

func (Nil) expr()       {}
func (Bool) expr()      {}
func (Number) expr()    {}
func (String) expr()    {}
func (Varargs) expr()   {}
func (Local) expr()     {}
func (Upvalue) expr()   {}
func (*Global) expr()   {}
func (*Index) expr()    {}
func (*Call) expr()     {}
func (*Paren) expr()    {}
func (*Unary) expr()    {}
func (*Binary) expr()   {}
func (*Table) expr()    {}
func (*Function) expr() {}

func (*Call) stmt()            {}
func (*Declare) stmt()         {}
func (*DeclareFunction) stmt() {}
func (*Assign) stmt()          {}
func (Block) stmt()            {}
func (Branches) stmt()         {}
func (*Loop) stmt()            {}
func (*NumericFor) stmt()      {}
func (*GenericFor) stmt()      {}
func (*Results) stmt()         {}
func (Leave) stmt()            {}
