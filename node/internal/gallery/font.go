package gallery

import (
	"bytes"
	"errors"
	"fmt"

	"paranode/world/ui"
)

// checkFont refuses a file whose first font cannot be read.
func checkFont(data []byte) error {
	if bytes.HasPrefix(data, []byte("wOF")) {
		return errors.New("WOFF fonts are not supported: convert it to TTF or OTF")
	}
	if _, err := ui.ParseFont(data); err != nil {
		return fmt.Errorf("it is not a usable TTF, OTF or TTC font: %w", err)
	}
	return nil
}
