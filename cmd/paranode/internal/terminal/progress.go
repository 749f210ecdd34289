package terminal

import (
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"paranode/assets"
)

// longTransfer is how long one must take to deserve a bar.
const longTransfer = 300 * time.Millisecond

// Bar shows a transfer on stderr, if that is a terminal and it takes a while.
type Bar struct {
	out     *Output
	title   string
	began   time.Time
	display *mpb.Progress
	bar     *mpb.Bar
}

// Progress makes a bar, which must be ended.
func (o *Output) Progress(title string) *Bar { return &Bar{out: o, title: title, began: time.Now()} }

// Update must not be called concurrently.
func (b *Bar) Update(p assets.Progress) {
	if b.bar == nil {
		if !b.out.stderrSeen || p.Done >= p.Total || time.Since(b.began) < longTransfer {
			return
		}
		b.display = mpb.New(mpb.WithOutput(b.out.stderr), mpb.WithWidth(40))
		b.bar = b.display.AddBar(0,
			mpb.PrependDecorators(decor.Name(b.title+" ")),
			mpb.AppendDecorators(decor.CountersKibiByte("% .1f of % .1f")))
	}
	b.bar.SetTotal(p.Total, false)
	b.bar.SetCurrent(p.Done)
}

// End takes the bar away.
func (b *Bar) End() {
	if b.bar != nil {
		b.bar.Abort(true)
		b.display.Wait()
	}
}
