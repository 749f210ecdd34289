package main

import (
	"slices"
	"strings"
	"testing"
)

func TestCommandsAreReadAsAnyEditorSavesThem(t *testing.T) {
	for _, input := range []string{
		"l\nя", "\ufeffl\r\nя\r\n", "\xff\xfel\x00\r\x00\n\x00\x4f\x04", "\xfe\xff\x00l\x00\n\x04\x4f\x00\n",
	} {
		var got []string
		err := eachLine(strings.NewReader(input), func(line string) { got = append(got, line) })
		if err != nil || !slices.Equal(got, []string{"l", "я"}) {
			t.Errorf("%q gives %q, %v", input, got, err)
		}
	}
}
