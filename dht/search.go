package dht

import "context"

// Search looks a name up. It sends verified records, each of a higher sequence
// than the last and the first as soon as it is found, and closes the channel
// when the lookup ends. A caller that stops reading must cancel ctx.
func (d *DHT) Search(ctx context.Context, name Name) <-chan Record {
	out := make(chan Record)
	started := d.spawn(func() {
		defer close(out)
		d.search(ctx, name, out)
	})
	if !started {
		close(out)
	}
	return out
}

func (d *DHT) search(ctx context.Context, name Name, out chan<- Record) {
	lookup, cancel := d.within(ctx, searchTimeout)
	defer cancel()
	values, err := d.kad.SearchValue(lookup, name.routingKey())
	if err != nil {
		return
	}
	// The lookup never waits for the reader, or a slow one would use up its
	// time; an unread record is replaced by a newer one.
	var (
		newest Record
		send   chan<- Record // out, while newest is unread
	)
	for values != nil || send != nil {
		select {
		case data, ok := <-values:
			if !ok {
				values = nil
			} else if r, err := ParseRecord(name, data); err == nil && (newest.data == nil || r.Seq > newest.Seq) {
				newest, send = r, out
			}
		case send <- newest:
			send = nil
		case <-ctx.Done():
			return
		case <-d.life.Done():
			return
		}
	}
}
