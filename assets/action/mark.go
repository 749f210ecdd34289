package action

import (
	"fmt"
	"regexp"
	"strings"
)

var grouped = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}[.,]\d{3}$`)

// mayBeGrouped is true of a number such as 1,200, whose mark may part thousands or decimals.
func mayBeGrouped(cell string) bool {
	const mark = len(",200")
	return len(cell) > mark && (cell[len(cell)-mark] == '.' || cell[len(cell)-mark] == ',') && grouped.MatchString(cell)
}

// decimalMarks lets a table's other numbers say what such a one means.
type decimalMarks struct{ point, comma markUse }

type markUse struct {
	// decimal says that some number has the mark where it can only be a decimal one.
	decimal bool
	// doubt is the first number that may be grouped by it.
	doubt string
	line  int
}

func (m *decimalMarks) note(line int, cells []string) {
	for _, cell := range cells {
		use := &m.point
		if strings.Contains(cell, ",") {
			use = &m.comma
		} else if !strings.Contains(cell, ".") {
			continue
		}
		switch {
		case use.decimal:
			continue
		case !mayBeGrouped(cell):
			_, use.decimal = readNumber(cell)
		case use.doubt == "":
			use.doubt, use.line = cell, line
		}
	}
}

// check takes a point for a decimal one, unless the table has decimal commas.
func (m *decimalMarks) check() error {
	use := m.comma
	if m.comma.decimal {
		use = m.point
	}
	if use.doubt == "" || use.decimal {
		return nil
	}
	return fmt.Errorf("line %d: %s may be thousands or a decimal: write %s or %s0", use.line, use.doubt, strings.NewReplacer(",", "", ".", "").Replace(use.doubt), use.doubt)
}
