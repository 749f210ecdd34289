package gallery

import (
	"bytes"
	"errors"
	"fmt"

	"golang.org/x/image/font/sfnt"
)

// checkFont refuses a file whose first font cannot be read.
func checkFont(data []byte) error {
	if bytes.HasPrefix(data, []byte("wOF")) {
		return errors.New("WOFF fonts are not supported: convert it to TTF or OTF")
	}
	fonts, err := sfnt.ParseCollection(data)
	if err == nil {
		_, err = fonts.Font(0)
	}
	if err != nil {
		return fmt.Errorf("it is not a usable TTF, OTF or TTC font: %w", err)
	}
	return nil
}
