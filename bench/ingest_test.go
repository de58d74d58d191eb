package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/antchfx/xmlquery"
	"golang.org/x/sync/errgroup"

	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

// eachDocument unpacks and visits the documents under paths on all cores.
func eachDocument(b *testing.B, visit func(xml []byte) error, paths ...string) {
	var workers errgroup.Group
	workers.SetLimit(runtime.NumCPU())
	for entry := range archive.Walk(paths...) {
		for file := range entry.Files() {
			must(b, file.Err)
			workers.Go(func() error { return visit(file.Data) })
		}
	}
	must(b, workers.Wait())
}

// census is what labelwire has to embed of some labels.
type census struct{ labels, tokens, distinctTokens, distinctChunks int }

func takeCensus(b *testing.B, paths ...string) (c census) {
	models, err := settings(b).OpenModels()
	must(b, err)
	tokenizer, err := models.Window()
	must(b, err)
	var mu sync.Mutex
	sizes, embedded := map[string]int{}, map[string]bool{}
	eachDocument(b, func(xml []byte) error {
		document, err := spl.Read(xml)
		if err != nil || document.Label == nil {
			return err
		}
		chunks := chunk.Split(document.Label, tokenizer)
		mu.Lock()
		defer mu.Unlock()
		c.labels++
		for _, one := range chunks {
			if sizes[one.ID] == 0 {
				tokens := tokenizer.Single(one.Text)
				sizes[one.ID] = len(tokens)
				// Vectors are kept by tokens, which different texts can share.
				if key := chunk.ID(fmt.Sprint(tokens)); !embedded[key] {
					embedded[key] = true
					c.distinctTokens, c.distinctChunks = c.distinctTokens+len(tokens), c.distinctChunks+1
				}
			}
			c.tokens += sizes[one.ID]
		}
		return nil
	}, paths...)
	return c
}

// bareParse times unzipping and parsing alone, with the garbage collector set as labelwire sets it.
func bareParse(b *testing.B, release string) time.Duration {
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	return timed(func() {
		eachDocument(b, func(xml []byte) error {
			_, err := xmlquery.Parse(bytes.NewReader(xml))
			return err
		}, release)
	})
}

func (r *run) release(b *testing.B) {
	release := r.corpus(b).release
	counts := takeCensus(b, release)
	// They take turns, since the processor's speed drifts.
	const turns = 3
	ours, bare := timings{}, timings{bareParse(b, release)}
	var peak uint64
	for range turns {
		dir := pgtest.DataDir(b)
		must(b, command(b.Context(), dir, "status").Run())
		empty := tablesOf(b, dir)
		ingest := command(b.Context(), dir, "ingest", release)
		ours = append(ours, timed(func() {
			must(b, ingest.Start())
			watch := watchMemory(b, ingest.Process.Pid)
			must(b, ingest.Wait())
			peak = max(peak, watch())
		}))
		r.basis.textBytes = tablesOf(b, dir) - empty
		bare = append(bare, bareParse(b, release))
	}
	r.basis.release, r.basis.answerable = counts, ours.mean()
	r.result(fmt.Sprintf("`release.zip` (%d labels) until answerable, mean of %d", counts.labels, turns),
		duration(ours.mean()), duration(bare.mean()), "unzip and xmlquery", atMost(5))
	r.result("its peak memory, with Postgres", memory(peak), memory(1<<30), "limit", atMost(1))
	r.figure("the range of those times", "%s to %s, against %s to %s",
		duration(slices.Min(ours)), duration(slices.Max(ours)), duration(slices.Min(bare)), duration(slices.Max(bare)))
	r.figure("disk for each label of `release.zip`, without vectors", "%d kB", r.basis.textBytes/int64(counts.labels)/1000)

	s := upEmpty(b)
	r.figure("`release.zip` as a backfill until answerable, on a server that embeds meanwhile", "%s",
		duration(timed(func() { must(b, command(b.Context(), s.dir, "ingest", "--backfill", release).Run()) })))
}

func (r *run) cold(b *testing.B) {
	files := r.corpus(b).prescriptions(b, r.size.cold)
	s := upEmpty(b)
	s.warm()
	took := s.ingest("indexed", files...)
	s.stop()

	some, peer := sample(files, len(files)/r.peerEvery), r.thePeer(b)
	counts := r.compareIndexing(b, fmt.Sprintf("cold index of %d prescription labels", len(files)), atLeast(2.5), files, took, some, peer.index(b, some...))
	r.basis.tokenRate = float64(counts.distinctTokens) / took.Seconds()

	// The same labels without their vectors show how much room those take.
	plain := upEmpty(b, "--only", withoutEmbedding)
	plain.ingest("answerable", files...)
	plain.stop()
	r.basis.vectorBytes = (tablesOf(b, s.dir) - tablesOf(b, plain.dir)) / int64(counts.distinctChunks)
	r.figure("disk for each vector", "%d bytes", r.basis.vectorBytes)
}

// library is a data directory that has labels/ indexed.
type library struct {
	dir  string
	took time.Duration
}

func (r *run) theLibrary(b *testing.B) *library {
	if r.library == nil {
		s := up(b, cmp.Or(*kept, filepath.Join(r.dir, "library")))
		s.warm()
		r.library = &library{s.dir, s.ingest("indexed", r.corpus(b).files...)}
		s.stop()
	}
	return r.library
}

// copyOfLibrary keeps one row's answers and labels from the next.
func (r *run) copyOfLibrary(b *testing.B) string {
	dir := pgtest.DataDir(b)
	must(b, exec.Command("cp", "-a", r.theLibrary(b).dir+"/.", dir).Run())
	return dir
}

func (r *run) labels(b *testing.B) {
	if *kept != "" {
		b.Skip("a library that is kept is not cold")
	}
	c := r.corpus(b)
	r.compareIndexing(b, fmt.Sprintf("cold index of `labels/` (%d files)", len(c.files)), atLeast(1),
		c.files, r.theLibrary(b).took, c.askedFiles(), r.thePeer(b).indexAsked(b, c))
}

// compareIndexing reports labelwire's time for all the files against the peer's for some, and splits the gain
// into its causes, whose product it is.
func (r *run) compareIndexing(b *testing.B, work string, t target, all []string, took time.Duration, some []string, peerTook time.Duration) census {
	peerTook, peerTokens := r.peer.scaled(b, peerTook, some, all)
	against := "peer"
	if len(some) < len(all) {
		against = fmt.Sprintf("peer, scaled from %d", len(some))
	}
	r.result(work, rate(len(all), took, "labels"), rate(len(all), peerTook, "labels"), against, t)
	c := takeCensus(b, all...)
	ours := float64(c.distinctTokens) / took.Seconds()
	r.figure(work+": factor from the vector cache", "%.2f", float64(c.tokens)/float64(c.distinctTokens))
	r.figure(work+": tokens embedded a second by labelwire", "%.0f", ours)
	if peerTokens > 0 {
		theirs := float64(peerTokens) / peerTook.Seconds()
		r.figure(work+": tokens embedded a second by the peer", "%.0f", theirs)
		r.figure(work+": factor from embedding speed, the ratio of those two rates", "%.2f", ours/theirs)
		r.figure(work+": factor from passage size", "%.2f", float64(peerTokens)/float64(c.tokens))
	}
	return c
}

func (r *run) update(b *testing.B) {
	c := r.corpus(b)
	var known, later []string
	for _, set := range slices.Sorted(maps.Keys(c.versions)) {
		files := c.versions[set]
		if len(files) < 2 {
			continue
		} else if !r.everyStep {
			files = files[len(files)-2:]
		}
		known, later = append(known, files[0]), append(later, files[1:]...)
	}
	s := upEmpty(b)
	s.ingest("indexed", known...)
	// A new server has only Postgres to remember the old version by, as it would months later.
	s.stop()
	s = up(b, s.dir)
	s.warm()
	var ours, theirs timings
	for _, file := range later {
		ours = append(ours, s.ingest("indexed", file))
	}
	s.stop()
	for _, file := range later {
		theirs = append(theirs, r.thePeer(b).index(b, file))
	}
	r.basis.update = ours.mean()
	r.result(fmt.Sprintf("a new version until indexed, mean of %d", len(later)), duration(r.basis.update), duration(theirs.mean()), "peer", atMost(0.2))
	r.result("the same, median", ours.percentile(50), theirs.percentile(50), "peer", atMost(0.2))
	before, after := takeCensus(b, known...), takeCensus(b, slices.Concat(known, later)...)
	r.figure("text of those versions that was in the cache", "%d%%", 100-100*(after.distinctTokens-before.distinctTokens)/(after.tokens-before.tokens))
}
