package topics

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestEachShareGoesOnWhileUrgentWorkAndASlowShareFillTheLane(t *testing.T) {
	pool, gate := pgtest.Pool(t), make(chan struct{})
	defer close(gate)
	held := func(share string, n int) {
		for i := range n {
			id := fmt.Sprint(share, i)
			testenv.Must(t, InTx(t.Context(), pool, func(tx *Tx) error {
				return QueryRequested.Publish(tx, Message[schemas.Request]{ID: id, Key: id, Pace: Soon, Share: share, Value: schemas.Request{Question: id}})
			}))
		}
	}
	for i := range 12 {
		request(t, pool, fmt.Sprint(i), fmt.Sprint("slow caller ", i), AtOnce)
	}
	held("slow label", 4)
	held("small label", 3)
	j := journal{before: func(question string) error {
		if strings.HasPrefix(question, "slow") {
			<-gate
		}
		return nil
	}}
	start(t, pool, t.TempDir(), j.stage(3))
	if got := strings.Join(j.await(t, 3), ", "); got != "small label0, small label1, small label2" {
		t.Errorf("applied %s", got)
	}
	if n := count(t, pool, "tasks WHERE state = 'held'"); n != 3 {
		t.Errorf("%d of the slow label's 4 rechecks are held, and it is owed one place", n)
	}
}

func TestATaskThatWasRunningAtThreeDeathsIsADeadLetter(t *testing.T) {
	pool := pgtest.Pool(t)
	for question, deaths := range map[string]int{"poison": 3, "suspect": 2, "bystander 1": 1, "bystander 2": 1} {
		request(t, pool, question, question, AtOnce)
		_, err := pool.Exec(t.Context(), `UPDATE tasks SET open_tries = $1 WHERE key = $2`, deaths, []byte(question))
		testenv.Must(t, err)
	}
	var running atomic.Int32
	j := journal{before: func(question string) error {
		running.Add(1)
		defer running.Add(-1)
		if time.Sleep(100 * time.Millisecond); question == "suspect" && running.Load() > 1 {
			t.Error("the last try did not run alone")
		}
		if n := count(t, pool, "tasks WHERE open_tries = 3 AND key = 'suspect'"); question == "suspect" && n != 1 {
			t.Error("a death now would not be counted")
		}
		return nil
	}}
	start(t, pool, t.TempDir(), j.stage(4))
	j.await(t, 3)
	testenv.Eventually(t, "the poison is buried", func() bool { return count(t, pool, "tasks WHERE state = 'dead' AND error LIKE '%died 3 times%'") == 1 })
	testenv.Must(t, InTx(t.Context(), pool, func(tx *Tx) error {
		_, err := backlog.Redrive(t.Context(), tx, nil)
		return err
	}))
	if got := j.await(t, 4); got[3] != "poison" {
		t.Errorf("applied %v", got)
	}
}

func TestAnOutageIsNoDeathAndDamagedStateIsNoOutage(t *testing.T) {
	pool := pgtest.Pool(t)
	request(t, pool, "k", "damaged", AtOnce)
	request(t, pool, "k", "patient", AtOnce)
	failures := 0
	j := journal{before: func(question string) error {
		if question == "damaged" {
			return apierr.Damaged("the state", errors.New("unexpected end"))
		}
		if failures++; failures <= mostDeaths+1 {
			return errors.New("the model is down")
		}
		return nil
	}}
	start(t, pool, t.TempDir(), j.stage(1))
	if got := j.await(t, 1); got[0] != "patient" || count(t, pool, "tasks WHERE state = 'dead'") != 1 {
		t.Errorf("applied %v, with %d dead letters", got, count(t, pool, "tasks WHERE state = 'dead'"))
	}
}

func TestASlowRecordHoldsUpNoneBehindIt(t *testing.T) {
	pool, gate := pgtest.Pool(t), make(chan struct{})
	defer close(gate)
	for i := range readAhead + 10 {
		request(t, pool, fmt.Sprint(i), fmt.Sprint(i), AtOnce)
	}
	j := journal{before: func(question string) error {
		if question == "0" {
			<-gate
		}
		return nil
	}}
	start(t, pool, t.TempDir(), j.stage(2))
	j.await(t, readAhead+9)
}
