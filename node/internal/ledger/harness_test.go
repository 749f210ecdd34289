package ledger

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
)

// smallSlack has logs compacted every few batches.
const smallSlack = 1024

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func openOn(t testing.TB, d *memDisk) *Ledger {
	t.Helper()
	l, err := open(folder{d, "state"}, smallSlack, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// set appends and syncs a batch of keys and values.
func set(l *Ledger, use uint64, pairs ...string) Mark {
	b := Batch{Epoch: 1, Use: use}
	for i := 0; i < len(pairs); i += 2 {
		b.Changes = append(b.Changes, Change{pairs[i], []byte(pairs[i+1])})
	}
	mark := l.Append(b)
	check(l.Sync(context.Background()))
	return mark
}

func show(records Records, err error) string {
	check(err)
	var words []string
	for _, r := range records {
		words = append(words, fmt.Sprintf("%s=%s", r.Key, r.Value))
	}
	return strings.Join(words, " ")
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func expectError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

// randomBatch also applies it to a model.
func randomBatch(rng *rand.Rand, model contents) Batch {
	b := Batch{Epoch: 1, Use: rng.Uint64N(100)}
	for range rng.IntN(4) {
		c := Change{Key: fmt.Sprint("k", rng.IntN(6))}
		if delete(model, c.Key); rng.IntN(5) > 0 {
			c.Value = bytes.Repeat([]byte{byte('a' + rng.IntN(26))}, rng.IntN(200))
			model[c.Key] = c.Value
		}
		b.Changes = append(b.Changes, c)
	}
	return b
}

// streamOf gives all that a ledger has to say to one at a mark. It runs in a bubble.
func streamOf(l *Ledger, from Mark) []byte {
	ctx, cancel := context.WithCancel(context.Background())
	var stream bytes.Buffer
	done := make(chan error)
	go func() { done <- l.Serve(ctx, &stream, from) }()
	synctest.Wait()
	cancel()
	<-done
	return stream.Bytes()
}

// catchUp copies a state, and gives the kinds of the frames that it took.
func catchUp(follower, server *Ledger) (kinds string) {
	stream := streamOf(server, follower.Head())
	check(follower.Follow(bytes.NewReader(stream)))
	check(follower.Sync(context.Background()))
	r := newFrameReader(bytes.NewReader(stream), maxFrame)
	check(r.readFormat())
	for f, err := r.next(); err == nil; f, err = r.next() {
		kinds += string(f.kind())
	}
	return kinds
}

// connect has a ledger follow another until the test ends.
func connect(t *testing.T, follower, server *Ledger) {
	r, w := io.Pipe()
	from := follower.Head()
	go func() {
		_ = server.Serve(t.Context(), w, from)
		_ = w.Close()
	}()
	go func() { _ = r.CloseWithError(follower.Follow(r)) }()
}
