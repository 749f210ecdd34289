package hosting

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/record"

	"paranode/npl"
)

var update = flag.Bool("update", false, "write the fixtures of the current format")

// party is a key that its name determines.
type party string

const (
	world, otherWorld         party = "world", "other world"
	publisher, standby, rogue party = "publisher", "standby", "rogue"
)

func (p party) key() crypto.PrivKey {
	key, _, _ := crypto.GenerateEd25519Key(strings.NewReader(string(p) + strings.Repeat(" ", 32)))
	return key
}

func (p party) id() peer.ID {
	id, _ := peer.IDFromPrivateKey(p.key())
	return id
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (p party) charter(seq uint64, pinnedAt ...string) Charter {
	return must(Issue(p.key(), seq, publisher.id(), []npl.HostedGroup{
		{Name: "pinned", Hosts: pinnedAt},
		{Name: "roaming", Roaming: true, Hosts: []string{publisher.id().String(), standby.id().String()}},
		{Name: "open", Roaming: true, Hosts: []string{npl.AnyHost}},
	}))
}

func (p party) claim(charter Charter, group string, epoch uint64) Claim {
	return must(ParseClaim(must(SignClaim(p.key(), charter, group, epoch))))
}

func TestWhichClaimsAreBelieved(t *testing.T) {
	first, moved := world.charter(1), world.charter(2, standby.id().String())
	var table Table
	table.Learn(first)
	for _, step := range []struct {
		rule     string
		claim    Claim
		believed bool
		host     party
	}{
		{"a node that merely claims is not believed", rogue.claim(first, "pinned", 1), false, publisher},
		{"the publisher hosts by default", publisher.claim(first, "pinned", 5), true, publisher},
		{"and is believed again", publisher.claim(first, "pinned", 5), true, publisher},
		{"even if it has lost count", publisher.claim(first, "pinned", 1), true, publisher},
		{"the host of one group is not that of another", standby.claim(first, "pinned", 6), false, publisher},
		{"a later charter moves a group", standby.claim(moved, "pinned", 1), true, standby},
		{"and the earlier one no longer counts", publisher.claim(first, "pinned", 9), false, standby},

		{"no first epoch is out of all reach", standby.claim(first, "roaming", 1<<63), false, publisher},
		{"an allowed host is believed", publisher.claim(first, "roaming", 3), true, publisher},
		{"another needs a higher epoch", standby.claim(first, "roaming", 2), false, publisher},
		{"though not a far higher one", standby.claim(first, "roaming", 4+maxEpochJump), false, publisher},
		{"and then takes over", standby.claim(first, "roaming", 4), true, standby},
		{"after which the first is not believed", publisher.claim(first, "roaming", 3), false, standby},

		{"a star allows anyone", rogue.claim(first, "open", 1), true, rogue},
	} {
		believed := table.Believe(step.claim)
		if host, _ := table.Host(first.Namespace, step.claim.Group); believed != step.believed || host != step.host.id() {
			t.Errorf("%s: believed %v with host %s, want %v with %s", step.rule, believed, host, step.believed, step.host)
		}
	}
	if table.Believe(publisher.claim(first, "absent", 1)) || table.Believe(publisher.claim(otherWorld.charter(1), "pinned", 1)) {
		t.Error("believed a claim to an unknown group or namespace")
	}
	table.Learn(first)
	if host, _ := table.Host(first.Namespace, "pinned"); host != standby.id() {
		t.Error("an old charter took the table back")
	}
}

func TestTheLargestManifestFitsInARecord(t *testing.T) {
	var groups []npl.HostedGroup
	for i := range 32 {
		groups = append(groups, npl.HostedGroup{Name: strings.Repeat("g", 47) + string(rune('0'+i))})
	}
	for range 64 {
		groups[0].Hosts = append(groups[0].Hosts, standby.id().String())
	}
	var charter Charter
	for i := range 2 * maxFormer {
		charter = must(charter.Amend(world.key(), 1<<63, party(rune('a'+i)).id(), groups))
	}
	if size := len(charter.Bytes()); size > 7<<10 || len(charter.Placement(groups[1].Name).Former) != maxFormer {
		t.Errorf("the charter has %d bytes, and places a group as %+v", size, charter.Placement(groups[1].Name))
	}
}

func TestEveryoneBreaksATieOfEpochsAlike(t *testing.T) {
	charter := world.charter(1)
	a, b := publisher.claim(charter, "roaming", 2), standby.claim(charter, "roaming", 2)
	var first, second Table
	first.Learn(charter)
	second.Learn(charter)
	for _, claims := range [][2]Claim{{a, b}, {b, a}} {
		first.Believe(claims[0])
		second.Believe(claims[1])
	}
	if one, other := first.Claim(charter.Namespace, "roaming"), second.Claim(charter.Namespace, "roaming"); one.Host != other.Host {
		t.Errorf("one table believes %s and the other %s", one.Host, other.Host)
	}
}

func TestACharterRemembersThatAGroupHasMoved(t *testing.T) {
	var charter Charter
	for i, step := range []struct {
		host  party
		moved bool
	}{{publisher, false}, {publisher, false}, {standby, true}, {standby, true}, {publisher, true}} {
		charter = must(charter.Amend(world.key(), uint64(i+1), publisher.id(), []npl.HostedGroup{
			{Name: "a", Roaming: true}, {Name: "b", Hosts: []string{step.host.id().String()}},
		}))
		a, b := charter.Placement("a"), charter.Placement("b")
		if !a.Roaming || a.Moved || b.Roaming || b.Moved != step.moved || slices.Contains(b.Former, publisher.id()) != step.moved {
			t.Errorf("charter %d places a as %+v and b as %+v", i+1, a, b)
		}
	}
}

func TestAGroupThatIsRemovedAndComesBackHasMoved(t *testing.T) {
	var charter Charter
	on := func(name string, host party) npl.HostedGroup {
		return npl.HostedGroup{Name: name, Hosts: []string{host.id().String()}}
	}
	for i, groups := range [][]npl.HostedGroup{{on("a", standby)}, nil, {on("b", publisher)}, {on("a", publisher), on("b", publisher)}} {
		charter = must(charter.Amend(world.key(), uint64(i+1), publisher.id(), groups))
	}
	if a, b := charter.Placement("a"), charter.Placement("b"); !a.Moved || b.Moved || !slices.Contains(a.Former, standby.id()) {
		t.Errorf("a is placed as %+v and b as %+v", a, b)
	}
}

func TestOnlyANamedHostSigns(t *testing.T) {
	charter := world.charter(1)
	for _, c := range []struct {
		signer party
		group  string
		valid  bool
	}{{publisher, "pinned", true}, {standby, "roaming", true}, {publisher, "open", true}, {standby, "pinned", false}, {rogue, "open", false}} {
		if _, err := (Notary{c.signer.key(), charter, c.group}).Sign(nil); (err == nil) != c.valid {
			t.Errorf("%s signing for %s: %v", c.signer, c.group, err)
		}
		token := must(seal(c.signer.key(), tokenDomain, tokenBody{charter.Bytes(), c.group, []byte("data")}))
		if _, _, _, err := (Notary{}).Verify(token); (err == nil) != c.valid {
			t.Errorf("a token of %s for %s: %v", c.signer, c.group, err)
		}
	}
}

func TestOneKindOfSignatureIsNotAnother(t *testing.T) {
	claim := must(SignClaim(publisher.key(), world.charter(1), "pinned", 0))
	if _, _, _, err := (Notary{}).Verify(claim); err == nil {
		t.Error("a claim passed as a token")
	}
	if _, err := ParseCharter(claim); err == nil {
		t.Error("a claim passed as a charter")
	}
}

// A token holds a charter, so this fixture covers both stored formats.
func TestATokenOfFormat1(t *testing.T) {
	const path = "testdata/token-v1"
	if *update {
		token := must(Notary{publisher.key(), world.charter(1), "pinned"}.Sign([]byte("sword")))
		if err := os.WriteFile(path, token, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	token := must(os.ReadFile(path))
	data, namespace, group, err := Notary{}.Verify(token)
	if err != nil || string(data) != "sword" || namespace != world.charter(1).Namespace || group != "pinned" {
		t.Errorf("got %q, %s, %s, %v", data, namespace, group, err)
	}
	for i := range token {
		changed := bytes.Clone(token)
		changed[i] ^= 1
		if _, _, _, err := (Notary{}).Verify(changed); err == nil {
			t.Fatalf("a token with byte %d changed is valid", i)
		}
	}
	const unknownField = "\x78\x01"
	if _, _, _, err := (Notary{}).Verify(append(token, unknownField...)); err == nil {
		t.Error("a second spelling of the token is valid")
	}
}

func FuzzProofs(f *testing.F) {
	charter := world.charter(1)
	token := must(Notary{publisher.key(), charter, "pinned"}.Sign([]byte("sword")))
	claim := must(SignClaim(publisher.key(), charter, "pinned", 1))
	for _, seed := range [][]byte{charter.Bytes(), token, claim} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, charterErr := ParseCharter(data)
		_, claimErr := ParseClaim(data)
		_, _, _, tokenErr := Notary{}.Verify(data)
		if (charterErr == nil) != bytes.Equal(data, charter.Bytes()) || (claimErr == nil) != bytes.Equal(data, claim) || (tokenErr == nil) != bytes.Equal(data, token) {
			t.Fatalf("a forgery: %v, %v, %v", charterErr, claimErr, tokenErr)
		}
	})
}

func TestAStatementOfANewerFormatIsRefusedByName(t *testing.T) {
	newer := must(record.Seal(&statement[string]{domain: charterDomain, Format: format + 1, Body: "who knows"}, publisher.key()))
	if _, err := ParseCharter(must(newer.Marshal())); err == nil || !strings.Contains(err.Error(), "format 2 is newer") {
		t.Errorf("got %v", err)
	}
}
