package commons

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"paranode/node/internal/presence/book"
)

// cleanNick keeps up to so many visible characters. It drops the punctuation with
// which a line of talk is set out, such as colons and brackets.
func cleanNick(nick string, most int) string {
	var kept []rune
	marks := 0
	for _, r := range norm.NFKC.String(nick[:min(len(nick), 4*maxNickBytes)]) {
		switch {
		case r == utf8.RuneError, r == '\u2800', unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector):
		case unicode.IsSpace(r):
			kept = append(kept, ' ')
		case unicode.IsMark(r):
			if marks++; marks <= maxMarks && len(kept) > 0 {
				kept = append(kept, r)
			}
		case unicode.In(r, unicode.L, unicode.N, unicode.So), strings.ContainsRune(nickPunctuation, r):
			kept, marks = append(kept, r), 0
		}
	}
	kept = []rune(strings.Join(strings.Fields(string(kept)), " "))
	return strings.TrimSpace(string(kept[:min(len(kept), most)]))
}

// shownNick makes safe one that a warden gave, with its suffix.
func shownNick(nick string) string { return cmp.Or(cleanNick(nick, maxNickBytes/3), "guest") }

const nickPunctuation = "-_.'"

// twins pairs letters with the Latin ones that they pass for. The capitals are those
// whose small forms look like something else.
var twins = func() map[rune]rune {
	pairs := []rune("ΗhΜmΝnΥyΖz" + "0o1lilıl" + "ɑaɡgȷjǀl" +
		"аaвbеeѕsіlӏlјjкkмmнhоoрpсcтtуyүyхxԁdԛqԝwһhѵvьb" +
		"αaβbγyεeζzηnιlκkμuνvοoρpτtυuχxωwϲcςcϳj")
	m := map[rune]rune{}
	for pair := range slices.Chunk(pairs, 2) {
		m[pair[0]] = pair[1]
	}
	return m
}()

// skeleton is the same for clean nicks that look alike.
func skeleton(nick string) string {
	bare := strings.Map(func(r rune) rune {
		if r == ' ' || strings.ContainsRune(nickPunctuation, r) || r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		small := unicode.ToLower(r)
		return cmp.Or(twins[r], twins[small], small)
	}, norm.NFKD.String(nick))
	return strings.ReplaceAll(bare, "rn", "m")
}

// voices are what the node and hosts might be taken to be called.
var voices = []string{"paranode", "node", "host", "server", "system", "world", "warden", "steward", "admin", "announcement", "notice", "you", "guest"}

// binding gives a nick, and all that look like it, to a node.
type binding struct {
	Nick string `cbor:"1,keyasint"`
	Node string `cbor:"2,keyasint"`
	// Used orders the bindings.
	Used uint64 `cbor:"3,keyasint,omitempty"`
	key  string
}

// names are the nicks that have been used in a world.
type names struct {
	owners map[string]binding // by skeleton
	// bindings end with the latest used.
	bindings []binding
	uses     uint64
	book     *book.Book
}

func newNames(b *book.Book) *names { return &names{owners: map[string]binding{}, book: b} }

func (n *names) restore(saved []binding) {
	slices.SortStableFunc(saved, func(a, b binding) int { return cmp.Compare(a.Used, b.Used) })
	for _, b := range saved {
		n.uses = max(n.uses, min(max(b.Used, 1), maxSerial)-1)
		n.adopt(b.Nick, b.Node)
	}
}

// adopt keeps a nick that another warden gave, if it is free and there is room.
func (n *names) adopt(nick, node string) {
	if _, taken := n.owners[skeleton(nick)]; !taken && len(n.bindings) < maxNames {
		n.bind(nick, node)
	}
}

// claim gives a node the nick that it asks for, or the nearest that is free. The nicks
// of nodes that are present are not forgotten to make room.
func (n *names) claim(node, asked string, present func(node string) bool) string {
	base := cleanNick(asked, maxNick)
	if skeleton(base) == "" {
		base = "guest"
	}
	nick, key := base, skeleton(base)
	reserved := slices.ContainsFunc(voices, func(voice string) bool { return skeleton(voice) == key })
	for length := 4; reserved || !n.free(key, node); length++ {
		suffix := cleanNick(node[max(0, len(node)-length):], maxNick)
		if length > maxNick || length > max(4, len(node)) {
			suffix += strconv.Itoa(length)
		}
		nick = base + "-" + suffix
		key, reserved = skeleton(nick), false
	}
	n.forget(slices.IndexFunc(n.bindings, func(b binding) bool { return b.key == key }))
	if oldest, count := n.heldBy(node); count >= maxNamesEach {
		n.forget(oldest)
	} else if len(n.bindings) >= maxNames {
		n.forget(slices.IndexFunc(n.bindings, func(b binding) bool { return !present(b.Node) }))
	}
	n.bind(nick, node)
	return nick
}

func (n *names) free(key, node string) bool {
	owner, taken := n.owners[key]
	return !taken || owner.Node == node
}

func (n *names) heldBy(node string) (oldest, count int) {
	for i, b := range slices.Backward(n.bindings) {
		if b.Node == node {
			oldest, count = i, count+1
		}
	}
	return oldest, count
}

func (n *names) bind(nick, node string) {
	n.uses++
	b := binding{nick, node, n.uses, skeleton(nick)}
	n.owners[b.key], n.bindings = b, append(n.bindings, b)
	n.book.Touch(nickRecords, b.key)
}

func (n *names) forget(at int) {
	if at >= 0 {
		n.book.Touch(nickRecords, n.bindings[at].key)
		delete(n.owners, n.bindings[at].key)
		n.bindings = slices.Delete(n.bindings, at, at+1)
	}
}
