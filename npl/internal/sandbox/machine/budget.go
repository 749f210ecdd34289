package machine

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// Limit names a budget.
type Limit int

// The budgets.
const (
	NoLimit Limit = iota
	InstructionLimit
	MemoryLimit
	DepthLimit
	OutputLimit
)

// Spend pays for work, before it is done.
func (t *Thread) Spend(instructions int64) {
	if t.m.left -= instructions; t.m.left < 0 {
		t.exhausted()
	}
}

// Left is how many instructions the run may still spend.
func (t *Thread) Left() int64 { return t.m.left + t.m.reserve }

// exhausted is called when a stretch of the budget has run out. It starts the
// next, or ends the run.
func (t *Thread) exhausted() {
	m := t.m
	if t.Left() >= 0 {
		more := min(m.reserve, stretch-m.left)
		m.left, m.reserve = m.left+more, m.reserve-more
		if why := m.config.Interrupt(); why != "" {
			t.halt(InstructionLimit, why)
		}
		return
	}
	t.halt(InstructionLimit, fmt.Sprintf("instruction limit of %d exceeded", t.m.config.Instructions))
}

// halt ends the run. A script cannot catch that, and if Go code does, the next
// instruction raises it again.
func (t *Thread) halt(limit Limit, message string) {
	m := t.m
	if !m.run.stopped {
		t.record(lua.LString(message), limit)
		m.run.used, m.run.stopped, m.stop = min(m.Used(), m.config.Instructions), true, m.failure
	}
	m.left, m.reserve, m.failure = -1, 0, m.stop
	t.Rethrow()
}

// Allocate pays for memory, before it is allocated.
func (t *Thread) Allocate(bytes int64) {
	t.Spend(bytes / BytesPerInstruction)
	t.m.run.allocated += bytes
	if t.m.room -= bytes; t.m.room < 0 {
		t.account(bytes)
	}
}

// Create is Allocate for a new object.
func (t *Thread) Create(bytes int64) {
	t.m.left -= objectCost
	t.Allocate(bytes)
}

// PayString is Create for a string of any length.
func (t *Thread) PayString(length int64) {
	if length > min(t.m.config.Memory, MaxString) {
		t.outOfMemory()
	}
	t.Create(StringBytes + length)
}

// grown pays for memory that an object has already gained. It costs more than
// a string's, since Go's collector has to scan it.
func (t *Thread) grown(bytes int64) {
	t.m.left -= objectCost + min(bytes, 1<<10)*3/BytesPerInstruction + bytes/BytesPerInstruction
	t.m.run.allocated += bytes
	if t.m.room -= bytes; t.m.room < 0 {
		t.account(0)
	}
}

// Pin is Allocate for a Go function's own buffer, which the census counts until
// Unpin, or until an error unwinds the function.
func (t *Thread) Pin(bytes int64) {
	t.Allocate(bytes)
	t.m.run.pinned += bytes
}

// Unpin ends a Pin.
func (t *Thread) Unpin(bytes int64) { t.m.run.pinned -= bytes }

// account takes a census, and ends the run if it is to blame for the result.
func (t *Thread) account(pending int64) {
	m, limit := t.m, t.m.config.Memory
	live, work := m.census()
	m.plan(live)
	if m.run.counted {
		t.Spend(work) // the first may be the doing of earlier runs
	}
	m.run.counted = true
	total := live + pending
	if total > limit && (m.run.allocated >= limit/blameShare || total > limit/2*ceilingHalves) {
		m.room = -1 // what the run leaves behind is for Crowded to find
		t.outOfMemory()
	}
	m.plan(total)
}

func (t *Thread) outOfMemory() {
	t.halt(MemoryLimit, "memory limit of "+size(t.m.config.Memory)+" exceeded")
}

func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// plan sets when the next census is due.
func (m *Machine) plan(live int64) {
	m.live = live
	m.over, m.room = live > m.config.Memory, max(m.config.Memory-live, m.config.Memory/censusShare)
}

// SetMemory changes the limit on memory.
func (m *Machine) SetMemory(limit int64) {
	m.room += limit - m.config.Memory
	m.config.Memory = limit
}

// Allocated records memory that Go code has made for the machine. It never raises.
func (m *Machine) Allocated(bytes int64) { m.room -= bytes }

// Crowded reports whether live memory is over the limit, taking a census if one
// is due.
func (m *Machine) Crowded() bool {
	if m.room < 0 {
		live, _ := m.census()
		m.plan(live)
	}
	return m.over
}

// Output pays for printing.
func (t *Thread) Output(bytes int64) {
	if t.m.run.printed += bytes; t.m.run.printed > MaxOutput {
		t.halt(OutputLimit, "output limit of "+size(MaxOutput)+" exceeded")
	}
}

func (t *Thread) overflow() {
	depth := MaxDepth
	if t.maxDepth == MaxCoroutineDepth {
		depth = MaxCoroutineDepth
	}
	t.tooDeep(fmt.Sprintf("the depth limit of %d calls", depth))
}

// tooDeep raises a stack overflow, which a script may catch as it can in Lua.
func (t *Thread) tooDeep(limit string) {
	t.record(lua.LString(t.here()+"stack overflow: "+limit+" is exceeded"), DepthLimit)
	t.Rethrow()
}
