package render

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"paranode/assets/model"
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

const cacheLine = 64

// A worker is one core's scratch space.
type worker struct {
	// colors and sheets are laid out as the tile's own buffers are.
	colors [len(raster.Tile{}.IDs)]uint32
	sheets [len(raster.Tile{}.IDs)]int32
	// A worker is large enough to start a page. The gaps keep vectors from
	// straddling cache lines.
	tile      raster.Tile
	_         [cacheLine - unsafe.Sizeof(raster.Tile{})%cacheLine]byte
	shader    kernel.Shader
	_         [cacheLine - unsafe.Sizeof(kernel.Shader{})%cacheLine]byte
	projector kernel.Projector
	_         [cacheLine - unsafe.Sizeof(kernel.Projector{})%cacheLine]byte
	// pixels is the colours of some fragments.
	pixels  [kernel.Width]uint32
	blends  []blend
	scanner kernel.Scanner
	scaler  kernel.Scaler
	peaks   kernel.Peaks
	table   table
	glass   glass
	// lamps are those that may light the tile.
	lamps   []*lamp
	poser   model.Poser
	playing []model.Playing

	r *Renderer
	// help is made once, since starting a closure allocates.
	help func()
}

// A job does one unit of a stage, and writes only what is that unit's.
type job func(w *worker, i int)

// crew shares a stage among the cores. Its goroutines last only for the stage,
// so there is nothing to close.
type crew struct {
	workers []*worker
	job     job
	units   int
	next    atomic.Int64
	helpers sync.WaitGroup
}

// hire makes sure of a worker for each core.
func (c *crew) hire(r *Renderer) {
	for len(c.workers) < runtime.GOMAXPROCS(0) {
		w := &worker{r: r}
		w.help = func() {
			defer c.helpers.Done()
			c.work(w)
		}
		c.workers = append(c.workers, w)
	}
}

// run does a job for each index below n, and returns when all are done.
func (c *crew) run(n int, do job) {
	c.job, c.units = do, n
	c.next.Store(0)
	for _, w := range c.workers[1:max(1, min(n, len(c.workers), runtime.GOMAXPROCS(0)))] {
		c.helpers.Add(1)
		go w.help()
	}
	c.work(c.workers[0])
	c.helpers.Wait()
}

func (c *crew) work(w *worker) {
	for i := int(c.next.Add(1)) - 1; i < c.units; i = int(c.next.Add(1)) - 1 {
		c.job(w, i)
	}
}
