package picture

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const corpus = "../../../shared/corpus/images"

func TestCorpus(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(corpus, "EXPECTED.tsv"))
	if err != nil {
		t.Skipf("the public test files are not beside the repository: %v", err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		t.Run(row[0], func(t *testing.T) { checkPicture(t, row[0], "("+row[1]+","+row[2]+")", row[3]) })
	}
}

func checkPicture(t *testing.T, name, size, reference string) {
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(corpus, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	data := read(name)
	if format := Format(data); "."+format != filepath.Ext(name) {
		t.Errorf("format is %q", format)
	}
	got, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	if fmt.Sprint(got.Rect.Size()) != size {
		t.Fatalf("size is %v, want %s", got.Rect.Size(), size)
	}
	want, err := png.Decode(bytes.NewReader(read(reference)))
	if err != nil {
		t.Fatal(err)
	}
	var tolerance uint8
	if strings.HasPrefix(name, "rgb16") {
		tolerance = 1 // how to widen five bits to eight is the reader's choice
	}
	for y := range got.Rect.Dy() {
		for x := range got.Rect.Dx() {
			if a, b := got.NRGBAAt(x, y), color.NRGBAModel.Convert(want.At(x, y)).(color.NRGBA); !near(a, b, tolerance) {
				t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, a, b)
			}
		}
	}
	if _, err := Decode(data[:len(data)/2]); err == nil {
		t.Error("half of the file was accepted")
	}
}
