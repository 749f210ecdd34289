package npl

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// realm is hosted groups a, b and c, joined in memory. Each is durable: what it sends
// leaves with its next checkpoint.
type realm struct {
	t         *testing.T
	source    files
	placed    map[string]string
	transfers []Transfer
	releases  []*Namespace
	sites     map[string]*site
	// answers are those that have reached the player.
	answers []posted
	asks    uint64
	// loses picks dispatches that never arrive.
	loses func() bool
}

type site struct {
	*rig
	name    string
	release int
	saved   records
	inbox   []carried
}

type carried struct {
	from Sender
	Letter
}

var siteNames = []string{"a", "b", "c"}

// newRealm starts with x.npl and y.npl in a.
func newRealm(t *testing.T, source string) *realm {
	r := &realm{t: t, source: parseFiles(source), placed: map[string]string{"x.npl": "a", "y.npl": "a", "z.npl": "b"}, sites: map[string]*site{}}
	r.publish()
	for _, name := range siteNames {
		r.sites[name] = &site{name: name, saved: records{}}
		r.restart(r.sites[name])
	}
	return r
}

func (r *realm) publish() {
	source := maps.Clone(r.source)
	source[ManifestFile] = "public = ['**']\n"
	for _, name := range siteNames {
		var quoted []string
		for _, path := range slices.Sorted(maps.Keys(r.placed)) {
			if r.placed[path] == name {
				quoted = append(quoted, "'"+path+"'")
			}
		}
		source[ManifestFile] += fmt.Sprintf("groups.%s.files = [%s]\n", name, strings.Join(quoted, ","))
	}
	r.releases = append(r.releases, source.open(r.t, thisName).WithTransfers(slices.Clone(r.transfers), uint64(len(r.transfers))))
}

func (r *realm) assign(path, group string) {
	if from := r.placed[path]; from != group {
		r.transfers = append(r.transfers, Transfer{from, group, uint64(len(r.transfers) + 1)})
	}
	r.placed[path] = group
	r.publish()
}

func (r *realm) restart(s *site) {
	s.rig = newRig(r.t, files{}, func(c *Config) { c.Group, c.Namespace = s.name, r.releases[s.release] })
	if err := s.Restore(s.saved.all()); err != nil {
		r.t.Fatal(err)
	}
}

func (r *realm) follow(s *site) {
	s.release = len(r.releases) - 1
	if err := s.Reload(r.releases[s.release]); err != nil {
		r.t.Fatal(err)
	}
	r.commit(s)
}

// turn gives a group its mail and some time. If it crashes then, the mail comes again.
func (r *realm) turn(s *site, crashes bool) {
	for _, c := range s.inbox {
		if s.Receive(c.from, []Letter{c.Letter}) != 1 {
			r.t.Fatal("the group did not take a letter")
		}
	}
	if s.run(100 * time.Millisecond); crashes {
		r.restart(s)
		return
	}
	s.inbox = nil
	r.commit(s)
}

func (r *realm) commit(s *site) {
	s.Checkpoint(func(key string, value []byte) {
		if s.saved[key] = value; value == nil {
			delete(s.saved, key)
		}
	})
	s.Secure(s.Milestone())
	for _, p := range s.sent {
		var d dispatch
		_ = transitCBOR.Unmarshal(p.Body, &d)
		if to := r.sites[p.to.Group]; to == nil {
			p.to.Group = s.name
			r.answers = append(r.answers, p)
		} else if p.To != transitPath || d.Mail != nil || r.loses == nil || !r.loses() {
			to.inbox = append(to.inbox, carried{Sender{Endpoint{thisNode, thisName, s.name}, true}, p.Letter})
		}
	}
	s.sent = nil
}

func (r *realm) settle(rounds int) {
	for range rounds {
		for _, name := range siteNames {
			if s := r.sites[name]; s.release < len(r.releases)-1 {
				r.follow(s)
			}
			r.turn(r.sites[name], false)
		}
	}
}

// ask writes to the group that a release names.
func (r *realm) ask(release int, path, json string) {
	group := r.releases[release].Manifest.GroupOf(path)
	r.asks++
	s := r.sites[group]
	s.inbox = append(s.inbox, carried{Sender{Endpoint: Endpoint{otherNode, thisName, ""}}, Letter{To: path, From: "main.npl", Ask: r.asks, Body: body(r.t, json)}})
}

// eval runs code in a neuron, and gives its reply.
func (r *realm) eval(path, code string) string {
	r.t.Helper()
	r.answers = nil
	r.ask(len(r.releases)-1, path, fmt.Sprintf(`{"code":%q}`, code))
	if r.settle(10); len(r.answers) != 1 || r.answers[0].Kind != Reply {
		r.t.Fatalf("%s gave %v, with %q", code, r.answers, r.sites[r.placed[path]].faults)
	}
	reply, _ := BodyToJSON(r.answers[0].Body)
	return string(reply)
}

func (r *realm) expect(path, code, want string) {
	r.t.Helper()
	if got := r.eval(path, code); got != want {
		r.t.Errorf("%s gave %s, want %s", code, got, want)
	}
}

const answering = "\nNPL.this(function() NPL.reply({loadstring(msg.code or '')()}) end)\n"

func TestEachMessageRunsOnceThroughAnyMovesSkippedReleasesCrashesAndLosses(t *testing.T) {
	const counter = "count = 0\nNPL.this(function() count = count + 1 NPL.reply({count, msg.nid}) end)\n"
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 7))
		r := newRealm(t, "-- x.npl --\n"+counter+"-- y.npl --\n"+counter+"-- z.npl --\n"+counter)
		r.loses = func() bool { return random.IntN(8) == 0 }
		paths, askedOf, known := []string{"x.npl", "y.npl", "z.npl"}, map[uint64]string{}, 0
		for range 200 {
			switch s, path, roll := r.sites[siteNames[random.IntN(3)]], paths[random.IntN(3)], random.IntN(20); {
			case roll == 0:
				r.assign(path, s.name)
			case roll < 3:
				r.follow(s)
			case roll == 3:
				known = len(r.releases) - 1
			case roll < 10:
				askedOf[r.asks+1] = r.releases[known].Manifest.GroupOf(path)
				r.ask(known, path, `{}`)
			default:
				r.turn(s, roll == 10)
			}
		}
		r.loses = nil
		r.settle(120)
		counts := map[string][]string{}
		for _, a := range r.answers {
			reply, _ := BodyToJSON(a.Body)
			if a.Kind != Reply || askedOf[a.Ask] != a.to.Group {
				t.Fatalf("seed %d: group %q gave %q to an ask of %q", seed, a.to.Group, a.Body, askedOf[a.Ask])
			}
			delete(askedOf, a.Ask)
			counts[a.From] = append(counts[a.From], string(reply))
		}
		for path, replies := range counts {
			for i := range replies {
				if !slices.Contains(replies, fmt.Sprintf(`[%d,%q]`, i+1, otherNode)) {
					t.Fatalf("seed %d: %s never counted %d: %s", seed, path, i+1, replies)
				}
			}
		}
		for _, s := range r.sites {
			if len(askedOf) > 0 || s.transit.busy {
				t.Fatalf("seed %d: %d asks are unanswered, and %s has %+v", seed, len(askedOf), s.name, s.transit)
			}
		}
	}
}

func TestDataTimersAndClassesFollowANeuronAndSharedTablesStay(t *testing.T) {
	const shares = "Coin = NPL.load('coin.lua')\ngame = commonlib.gettable('world.game')\n"
	r := newRealm(t, "-- x.npl --\n"+shares+"modes = {idle = function() return 'idle' end}"+answering+"-- y.npl --\n"+shares+answering+"-- z.npl --\n"+shares+answering+`
-- coin.lua --
local Coin = {}
Coin.__index = Coin
function Coin:double() return 2 * self.worth end
NPL.export(Coin)`)
	r.eval("x.npl", `ring = {} ring.self = ring  coin = setmetatable({worth = 4}, Coin)  mode = modes.idle  game.place = 'a'
		long = string.rep('0123456789', 70000) .. 'z'  for i = 1, 30000 do ring[i] = 'entry number ' .. i end
		late = NPL.after(30, 'x.npl', {code = 'rang = (rang or 0) + 1'})  never = NPL.after(30, 'x.npl', {code = 'wrong = true'})  closure = function() end`)
	r.source["coin.lua"] += "\n"
	r.publish()
	r.eval("z.npl", "game.place = 'b'")
	r.assign("x.npl", "b")
	r.settle(20)
	r.expect("x.npl", "never:cancel() return ring.self == ring, #ring, #long, coin:double(), getmetatable(coin) == Coin, mode(), game.place, closure == nil, rang == nil",
		`[true,30000,700001,8,true,"idle","b",true,true]`)
	r.expect("y.npl", "return game.place", `["a"]`)
	if logged := strings.Join(r.sites["a"].logged, "\n"); !strings.Contains(logged, `x.npl: closure does not follow its neuron to group "b"`) {
		t.Errorf("a logged %s", logged)
	}
	r.restart(r.sites["b"])
	r.assign("x.npl", "c")
	r.settle(300)
	r.expect("x.npl", "return rang, wrong == nil, coin:double()", `[1,true,8]`)
	for _, name := range []string{"a", "b"} {
		if stateful, _ := Stateful(r.sites[name].saved.all()); slices.Contains(stateful, "x.npl") || len(r.sites[name].saved) > 40 {
			t.Errorf("%s still has %q in %d records", name, stateful, len(r.sites[name].saved))
		}
	}
}

func TestANeighboursAskWaitsForTheStateOfANeuronThatHasMovedInOrOut(t *testing.T) {
	r := newRealm(t, "-- x.npl --"+answering+"-- y.npl --"+answering+"-- z.npl --"+answering)
	r.eval("x.npl", "gold = 7")
	const asks = "NPL.ask('x.npl', {code = 'return gold'}, function(reply, err) heard = reply and reply[1] or err end)"
	r.assign("x.npl", "b")
	a, b := r.sites["a"], r.sites["b"]
	r.follow(b)
	r.ask(1, "z.npl", fmt.Sprintf(`{"code":%q}`, asks))
	r.turn(b, false)
	a.Receive(Sender{Endpoint: Endpoint{Node: otherNode}}, []Letter{{To: "y.npl", Body: body(t, fmt.Sprintf(`{"code":%q}`, asks))}})
	a.Slice(a.now)
	r.settle(20)
	r.expect("y.npl", "return heard", "[7]")
	r.expect("z.npl", "return heard", "[7]")
}

func TestStateThatFailsToLoadInItsNewGroupIsKeptUntilThatIsMended(t *testing.T) {
	r := newRealm(t, "-- x.npl --\nassert(not commonlib.gettable('group').hostile)"+answering+"-- y.npl --\n-- z.npl --\ncommonlib.gettable('group').hostile = true"+answering)
	r.eval("x.npl", "gold = 7")
	r.eval("z.npl", "silver = 3")
	r.assign("x.npl", "b")
	if r.settle(20); len(r.sites["b"].faults) != 1 || !strings.Contains(r.sites["b"].faults[0], `stays with group "a"`) {
		t.Errorf("got %q", r.sites["b"].faults)
	}
	r.restart(r.sites["a"])
	r.restart(r.sites["b"])
	r.expect("z.npl", "return silver", "[3]")
	r.assign("x.npl", "a")
	r.settle(40)
	r.expect("x.npl", "return gold", "[7]")
}

func TestOnlyAGroupThatHasGivenNeuronsAwayMaySpeakForOthers(t *testing.T) {
	r := newRealm(t, "-- x.npl --"+answering+"-- y.npl --\n-- z.npl --"+answering)
	r.assign("x.npl", "b")
	r.settle(20)
	b, forged := r.sites["b"], marshal(dispatch{Kind: forwardedMail, Mail: &stray{To: "z.npl", Body: body(t, `{"code":"fooled = true"}`)}})
	for _, from := range []Sender{{Endpoint{otherNode, thisName, "c"}, true}, {Endpoint{otherNode, thisName, "a"}, false}, {Endpoint{otherNode, otherName, "a"}, true}} {
		b.inbox = append(b.inbox, carried{from, Letter{To: transitPath, Body: forged}})
	}
	r.settle(2)
	r.expect("z.npl", "return fooled == nil", "[true]")
}

func FuzzParcel(f *testing.F) {
	source := parseFiles("-- x.npl --\nt = {1}\nNPL.this(function() t.t = t  h = NPL.after(9, 'x.npl') end)\n-- paranode.toml --\ngroups.server.files = ['x.npl']")
	giver := newRig(f, source, onServer)
	_ = giver.Start("x.npl", "")
	f.Add(giver.run(0).pack(giver.all, "server"))
	f.Fuzz(func(t *testing.T, data []byte) {
		taker, saved := newRig(t, source, onServer, tight), records{}
		taker.unpack(data, "other")
		taker.run(time.Second).Checkpoint(func(key string, value []byte) {
			if value != nil {
				saved[key] = value
			}
		})
		if err := newRig(t, source, onServer, tight).Restore(saved.all()); err != nil {
			t.Fatal(err)
		}
	})
}
