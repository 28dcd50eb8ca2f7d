package peers

import (
	"errors"

	"github.com/cschleiden/go-workflows/worker"
	"github.com/cschleiden/go-workflows/workflow"

	"github.com/braid-engine/braid/bench/workloads"
)

type gowWorkflow = func(workflow.Context, int64) (int64, error)

var gowWorkflows = map[string]gowWorkflow{
	workloads.Seq10:  gowSeq10,
	workloads.Fan8:   gowFan8,
	workloads.Child3: gowChild3,
	workloads.Wait3:  gowWait3,
}

func registerGowWorkflows(w *worker.Worker) error {
	err := errors.Join(w.RegisterActivity(increment), w.RegisterWorkflow(gowMiddle), w.RegisterWorkflow(gowLeaf))
	for _, root := range gowWorkflows {
		err = errors.Join(err, w.RegisterWorkflow(root))
	}
	return err
}

func gowStep(ctx workflow.Context, n int64) workflow.Future[int64] {
	return workflow.ExecuteActivity[int64](ctx, workflow.DefaultActivityOptions, increment, n)
}

func gowSeq10(ctx workflow.Context, n int64) (_ int64, err error) {
	for range sequenceSteps {
		if n, err = gowStep(ctx, n).Get(ctx); err != nil {
			return 0, err
		}
	}
	return n, nil
}

// gowFan8 adds up what each branch added, since activities share no variables.
func gowFan8(ctx workflow.Context, n int64) (int64, error) {
	var branches [fanBranches]workflow.Future[int64]
	for i := range branches {
		branches[i] = gowStep(ctx, n)
	}
	total := n
	for _, branch := range branches {
		result, err := branch.Get(ctx)
		if err != nil {
			return 0, err
		}
		total += result - n
	}
	return total, nil
}

func gowChild3(ctx workflow.Context, n int64) (int64, error) { return gowStepThen(ctx, gowMiddle, n) }
func gowMiddle(ctx workflow.Context, n int64) (int64, error) { return gowStepThen(ctx, gowLeaf, n) }
func gowLeaf(ctx workflow.Context, n int64) (int64, error)   { return gowStep(ctx, n).Get(ctx) }

func gowStepThen(ctx workflow.Context, child gowWorkflow, n int64) (int64, error) {
	n, err := gowStep(ctx, n).Get(ctx)
	if err != nil {
		return 0, err
	}
	return workflow.CreateSubWorkflowInstance[int64](ctx, workflow.DefaultSubWorkflowOptions, child, n).Get(ctx)
}

func gowWait3(ctx workflow.Context, n int64) (_ int64, err error) {
	signals := workflow.NewSignalChannel[bool](ctx, signalName)
	for range waits {
		signals.Receive(ctx)
		if n, err = gowStep(ctx, n).Get(ctx); err != nil {
			return 0, err
		}
	}
	return n, nil
}
