package syntax

// Token is a keyword or symbol, as it is spelt, or one of the kinds below.
type Token string

// The operators.
const (
	Plus         Token = "+"
	Minus        Token = "-"
	Star         Token = "*"
	Slash        Token = "/"
	Percent      Token = "%"
	Caret        Token = "^"
	Hash         Token = "#"
	Concat       Token = ".."
	Equal        Token = "=="
	NotEqual     Token = "~="
	Less         Token = "<"
	LessEqual    Token = "<="
	Greater      Token = ">"
	GreaterEqual Token = ">="
	And          Token = "and"
	Or           Token = "or"
	Not          Token = "not"
)

const (
	nameToken   Token = "<name>"
	numberToken Token = "<number>"
	stringToken Token = "<string>"
	endOfSource Token = "<eof>"
)

func isKeyword(word string) bool {
	switch word {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return true
	}
	return false
}

// unaryPower binds tighter than every binary operator but ^.
const unaryPower = 14

// power says how tightly t binds on each side, and is 0 for what is not a
// binary operator.
func (t Token) power() (left, right int) {
	switch t {
	case Or:
		return 2, 2
	case And:
		return 4, 4
	case Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual:
		return 6, 6
	case Concat:
		return 8, 7
	case Plus, Minus:
		return 10, 10
	case Star, Slash, Percent:
		return 12, 12
	case Caret:
		return 16, 15
	}
	return 0, 0
}

func (t Token) endsBlock() bool {
	return t == "end" || t == "else" || t == "elseif" || t == "until" || t == endOfSource
}
