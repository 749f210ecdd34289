package action

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"paranode/assets/internal/intake"
)

const (
	timerHeading = "timer"
	versionLine  = "# paranode action %d"
)

var errNoTable = errors.New("it is neither a packed action nor a table with the heading timer")

var (
	// timerCell must come first among headings that only spaces part, or prose would pass.
	timerCell = regexp.MustCompile(`^timer\b|[\t,;][ "]*timer[ "]*([\t,;]|$)`)
	// spreadsheetError would else be taken for a comment, and its row be lost.
	spreadsheetError = regexp.MustCompile(`(?m)^#(N/A|[A-Z/0]+[!?])`)
)

// Table is the text form, read but not yet spelt out tick by tick.
type Table struct {
	// timer is the column that has it.
	timer, start, ticks int
	tracks              []Track
	keys                [][]key
	marks               decimalMarks
}

// key is a cell that was given.
type key struct {
	tick  int
	value Value
}

// IsTable reports whether data starts as the text form does.
func IsTable(data []byte) bool {
	_, _, err := findHeadings(textOf(data[:min(len(data), MaxHeader)]))
	return !errors.Is(err, errNoTable)
}

func textOf(data []byte) string {
	text := intake.Text(data)
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte means something
	}
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return text
}

// findHeadings passes over comments and a spreadsheet's hints, and gives a reader of the
// rest with the number of lines before it.
func findHeadings(text string) (r *csv.Reader, skipped int, err error) {
	for line := range strings.Lines(text) {
		bare := strings.ToLower(strings.Trim(line, " \t\r\n,;\"\u00a0\ufeff"))
		var version int
		if _, err := fmt.Sscanf(bare, versionLine, &version); err == nil && version > formatVersion {
			return nil, 0, newerVersion(version)
		}
		if bare == "" || bare[0] == '#' || strings.HasPrefix(bare, "sep=") {
			text, skipped = text[len(line):], skipped+1
			continue
		}
		if !timerCell.MatchString(bare) {
			return nil, 0, fmt.Errorf("%w: line %d is %.40q: put the headings first, or # before a title", errNoTable, skipped+1, strings.TrimSpace(line))
		}
		r = csv.NewReader(strings.NewReader(spreadsheetError.ReplaceAllString(strings.TrimPrefix(text, "\ufeff"), "$1")))
		r.Comma, r.Comment, r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord = ' ', '#', -1, true, true
		if at := strings.IndexAny(bare, "\t,;"); at >= 0 {
			r.Comma = rune(bare[at])
		}
		r.TrimLeadingSpace = r.Comma != '\t'
		return r, skipped, nil
	}
	return nil, 0, errNoTable
}

// ReadTable reads cells that are parted by tabs, commas, semicolons or spaces.
func ReadTable(data []byte) (*Table, error) {
	if len(data) > MaxTableBytes {
		return nil, fmt.Errorf("it is larger than a table's limit of %d MiB", MaxTableBytes>>20)
	}
	r, skipped, err := findHeadings(textOf(data))
	if err != nil {
		return nil, err
	}
	t := &Table{}
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) == 0 || strings.HasPrefix(cells[0], "#") {
			continue
		}
		line, _ := r.FieldPos(0)
		if line += skipped; t.keys == nil {
			err = t.readHeadings(cells)
		} else {
			t.marks.note(line, cells)
			err = t.readRow(cells)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	if err := t.marks.check(); err != nil {
		return nil, err
	}
	if t.ticks == 0 {
		return nil, errors.New("it has no rows under its headings")
	}
	return t, nil
}

func (t *Table) readHeadings(cells []string) error {
	if t.timer = slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, timerHeading) }); t.timer < 0 {
		return errNoTable
	}
	for _, heading := range slices.Delete(cells, t.timer, t.timer+1) {
		actor, name, named := strings.Cut(heading, ".")
		if !named {
			actor, name = "", heading
		}
		t.tracks = append(t.tracks, Track{actor, standardSpelling(name)})
	}
	t.keys = make([][]key, len(t.tracks))
	return checkTracks(t.tracks)
}

// wordyTracks are the standard ones that take more than numbers.
var wordyTracks = []string{"airborne", "animation", "animationmode", "say", "text"}

func (t Track) takes(v Value) bool {
	return v.Kind == Number || v.Kind == None || !slices.Contains(Standard[:], t.Name) || slices.Contains(wordyTracks, t.Name)
}

func (t *Table) readRow(cells []string) error {
	var given string
	if t.timer < len(cells) {
		given = cells[t.timer]
		cells = slices.Delete(cells, t.timer, t.timer+1)
	}
	timer, is := readNumber(given)
	if !is || mayBeGrouped(given) || timer != math.Floor(timer) || timer < 0 || timer > maxStart+MaxTicks {
		return fmt.Errorf("the timer must be a whole number of ticks from 0, at %d to a second, not %.40q", TickRate, given)
	}
	if t.ticks == 0 {
		t.start = int(timer)
	}
	tick := int(timer) - t.start
	switch {
	case tick < t.ticks:
		return fmt.Errorf("the timer must rise, and %d follows %d", int(timer), t.start+t.ticks-1)
	case tick >= MaxTicks || (tick+1)*len(t.tracks) > MaxTableSamples:
		return fmt.Errorf("it is too long: the limits are a day, and %d for ticks times tracks", MaxTableSamples)
	case len(cells) > len(t.tracks):
		return fmt.Errorf("it has %d cells, and there are %d headings", len(cells)+1, len(t.tracks)+1)
	}
	for i, cell := range cells {
		if cell == "" {
			continue
		}
		v, err := readCell(cell)
		if err == nil && !t.tracks[i].takes(v) {
			err = fmt.Errorf("it must be a number, not %.40q", cell)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.tracks[i], err)
		}
		t.keys[i] = append(t.keys[i], key{tick, v})
	}
	t.ticks = tick + 1
	return nil
}

// Samples is its ticks times its tracks, which is what Pack costs.
func (t *Table) Samples() int { return t.ticks * len(t.tracks) }

// Pack fills in the cells that were not given. Between two numbers they glide; after
// anything else they stay as they were, and before the first they are None.
func (t *Table) Pack() ([]byte, error) {
	w, err := NewWriter(t.start, t.tracks)
	if err != nil {
		return nil, err
	}
	row, ahead := make([]Value, len(t.tracks)), slices.Clone(t.keys)
	for tick := range t.ticks {
		for i, keys := range ahead {
			if len(keys) > 1 && keys[1].tick == tick {
				keys, ahead[i] = keys[1:], keys[1:]
			}
			if len(keys) > 1 && keys[0].tick < tick {
				row[i] = between(keys[0], keys[1], tick)
			} else if len(keys) > 0 && keys[0].tick <= tick {
				row[i] = keys[0].value
			}
		}
		if err := w.Add(row); err != nil {
			return nil, fmt.Errorf("at timer %d: %w", t.start+tick, err)
		}
	}
	return w.Bytes(), nil
}

// glideDecimals are finer than anyone sees, and let a glide be stored as steps.
const glideDecimals = 6

func between(from, to key, tick int) Value {
	a, b := from.value, to.value
	if a.Kind != Number || b.Kind != Number || a == b {
		return a
	}
	share := float64(tick-from.tick) / float64(to.tick-from.tick)
	return Rounded(float64(a.Number*(1-share))+float64(b.Number*share), glideDecimals)
}
