package ledger

import (
	"fmt"
	"testing"
)

// A change of 1 KiB, to the disk: alone, and in groups of 100.
func BenchmarkSmallChange(b *testing.B) {
	value := make([]byte, 1<<10)
	for _, records := range []int{100, 100_000} {
		l := must(Open(b.TempDir(), Options{}))
		var state Batch
		for i := range records {
			state.Changes = append(state.Changes, Change{fmt.Sprint("n/", i), value})
		}
		l.Append(state)
		check(l.Sync(b.Context()))
		for _, group := range []int{1, 100} {
			b.Run(fmt.Sprintf("state=%dKiB/group=%d", records, group), func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					l.Append(Batch{Changes: state.Changes[i%records:][:1]})
					if i%group == 0 {
						check(l.Sync(b.Context()))
					}
				}
			})
		}
		check(l.Close())
	}
}
