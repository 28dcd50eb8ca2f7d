package peers

import (
	"context"
	"errors"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"

	"github.com/braid-engine/braid/bench/workloads"
)

// dbosSignalTimeout is there because Recv needs one. It outlasts any instance.
const dbosSignalTimeout = time.Hour

var dbosWorkflows = map[string]dbos.Workflow[int64, int64]{
	workloads.Seq10:  dbosSeq10,
	workloads.Fan8:   dbosFan8,
	workloads.Child3: dbosChild3,
	workloads.Wait3:  dbosWait3,
}

func registerDBOSWorkflows(ctx dbos.Context) {
	for _, workflow := range dbosWorkflows {
		dbos.RegisterWorkflow(ctx, workflow)
	}
	dbos.RegisterWorkflow(ctx, dbosMiddle)
	dbos.RegisterWorkflow(ctx, dbosLeaf)
}

func dbosStep(n int64) dbos.Step[int64] {
	return func(ctx context.Context) (int64, error) { return increment(ctx, n) }
}

func dbosSeq10(ctx dbos.Context, n int64) (_ int64, err error) {
	for range sequenceSteps {
		if n, err = dbos.RunAsStep(ctx, dbosStep(n)); err != nil {
			return 0, err
		}
	}
	return n, nil
}

// dbosFan8 adds up what each branch added, since steps share no variables.
func dbosFan8(ctx dbos.Context, n int64) (_ int64, err error) {
	var branches [fanBranches]<-chan dbos.StepOutcome[int64]
	for i := range branches {
		if branches[i], err = dbos.Go(ctx, dbosStep(n)); err != nil {
			return 0, err
		}
	}
	total := n
	for _, branch := range branches {
		outcome := <-branch
		total += outcome.Result - n
		err = errors.Join(err, outcome.Err)
	}
	return total, err
}

func dbosChild3(ctx dbos.Context, n int64) (int64, error) { return dbosStepThen(ctx, dbosMiddle, n) }
func dbosMiddle(ctx dbos.Context, n int64) (int64, error) { return dbosStepThen(ctx, dbosLeaf, n) }
func dbosLeaf(ctx dbos.Context, n int64) (int64, error)   { return dbos.RunAsStep(ctx, dbosStep(n)) }

func dbosStepThen(ctx dbos.Context, child dbos.Workflow[int64, int64], n int64) (int64, error) {
	n, err := dbos.RunAsStep(ctx, dbosStep(n))
	if err != nil {
		return 0, err
	}
	handle, err := dbos.RunWorkflow(ctx, child, n)
	if err != nil {
		return 0, err
	}
	return handle.GetResult()
}

func dbosWait3(ctx dbos.Context, n int64) (_ int64, err error) {
	for range waits {
		if _, err = dbos.Recv[bool](ctx, signalName, dbosSignalTimeout); err != nil {
			return 0, err
		}
		if n, err = dbos.RunAsStep(ctx, dbosStep(n)); err != nil {
			return 0, err
		}
	}
	return n, nil
}
