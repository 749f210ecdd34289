package terminal

import (
	"strings"
	"testing"
)

func TestABoardFitsTheScreenAndIsWipedForOtherOutput(t *testing.T) {
	board := clip([]string{"a long line of text", "\x1b\nb", "c", "d"}, 12, 4)
	if board != "a long line\n\\x1b b\nand 2 more\n" {
		t.Errorf("the board is %q", board)
	}
	var stderr strings.Builder
	o := &Output{stderr: &stderr}
	o.setStatus(board)
	if o.Say("news"); stderr.String() != board+"\r\x1b[K\x1b[A\x1b[K\x1b[A\x1b[K\x1b[A\x1b[Knews\n"+board {
		t.Errorf("wrote %q", stderr.String())
	}
}
