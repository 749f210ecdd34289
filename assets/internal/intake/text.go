package intake

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Text gives a text file without its byte order mark, and as UTF-8 if it was
// UTF-16. Unmarked UTF-16 is known by the zero in each of its first two letters.
func Text(data []byte) string {
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), len(data) >= 4 && data[1]|data[3] == 0:
	case bytes.HasPrefix(data, []byte("\xfe\xff")), len(data) >= 4 && data[0]|data[2] == 0:
		order = unicode.BigEndian
	default:
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	text, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data) // what is invalid is replaced
	return string(text)
}

// Name cuts a file's name just past the longest that can be opened, so that using
// it many times stays cheap.
func Name(text string) string { return text[:min(len(text), MaxName+1)] }

// Number reads a decimal number. It takes the ways that C libraries print one
// that is not finite, such as -1.#IND00 and -nan(ind), and gives NaN or infinity.
func Number(word string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(word, 64)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return x, true
	}
	word = strings.ToLower(strings.TrimLeft(word, "+-"))
	return math.NaN(), word == "nan" || strings.HasPrefix(word, "nan(") || strings.HasPrefix(word, "1.#")
}

// Tame turns a number that is out of range into zero, for the attributes where
// exporters leave such numbers and nobody sees them.
func Tame(x float64) float64 {
	if !InRange(x) {
		return 0
	}
	return x
}
