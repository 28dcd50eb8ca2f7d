package cli

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

func (a *app) jobCommand() *cobra.Command {
	return group("job", "List, lease and answer the jobs that wait for workers",
		a.jobListCommand(), a.jobLeaseCommand(), a.jobHeartbeatCommand(), a.jobCompleteCommand(), a.jobFailCommand())
}

var (
	jobTopics = openJobs(func(j api.JobSummary) string { return string(plain(j.Topic)) })
	jobTokens = openJobs(func(j api.JobSummary) string { return j.Token + "\t" + string(plain(j.Topic)) })
)

func (a *app) jobListCommand() *cobra.Command {
	var request api.JobsRequest
	cmd := &cobra.Command{
		Use:               "list [TOPIC]",
		Short:             "List the open jobs, of all topics or of one",
		Args:              takes(0, 1),
		ValidArgsFunction: firstOnly(a.complete(jobTopics)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		request.Topic = strings.Join(args, "")
		page, err := service.Jobs(ctx, request)
		if err != nil {
			return err
		}
		printPage(a, page, "No job is open.", []string{"TOKEN", "TOPIC", "NODE", "OFFERS", "STANDING"}, func(j api.JobSummary) []painted {
			standing := a.out.paint(green, "open")
			switch {
			case j.Frozen:
				standing = a.out.paint(dim, "frozen")
			case j.Worker != "":
				standing = sprint("leased by %s until %s", j.Worker, when(j.LeaseEnds))
			case !j.LeaseEnds.IsZero():
				standing = sprint("leased until %s", when(j.LeaseEnds))
			}
			return []painted{plain(j.Token), plain(j.Topic), plain(j.Node), plain(strconv.Itoa(j.Offers)), standing}
		})
		return nil
	})
	addPaging(cmd, &request.Paging)
	return cmd
}

func (a *app) jobLeaseCommand() *cobra.Command {
	request := api.LeaseRequest{Lease: api.DefaultLease}
	cmd := &cobra.Command{
		Use:               "lease TOPIC",
		Short:             "Take the jobs of a topic that have waited longest",
		Args:              takes(1, 1),
		PreRunE:           filled("token"),
		ValidArgsFunction: firstOnly(a.complete(jobTopics)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		request.Topic = args[0]
		jobs, err := service.Lease(ctx, request)
		if err != nil {
			return err
		}
		if a.json {
			a.out.document(api.Page[api.Job]{Items: jobs})
			return nil
		} else if len(jobs) == 0 {
			a.out.line("No job of %s is on offer.", request.Topic)
		}
		for i := range jobs {
			if i > 0 {
				a.out.line("")
			}
			a.printJob(&jobs[i])
		}
		return nil
	})
	cmd.Flags().IntVar(&request.Most, "most", 1, "take up to this `many`")
	cmd.Flags().Var((*span)(&request.Lease), "lease", "the `duration` after which a job is offered again")
	cmd.Flags().StringVar(&request.Worker, "worker", "", "the `name` that job list shows")
	cmd.Flags().StringVar(&request.Token, "token", "", "take the job of the token with this `id`, or none")
	completeFlag(cmd, "token", a.complete(jobTokens))
	return cmd
}

func (a *app) printJob(job *api.Job) {
	a.out.line("%s at %s in %s, attempt %d, leased until %s", a.out.paint(bold, job.Topic), job.Node, job.Workflow, job.Attempt, when(job.LeaseEnds))
	rows := [][]painted{{a.out.paint(dim, "step key"), plain(job.StepKey)}}
	if job.Parameters != "" {
		rows = append(rows, []painted{a.out.paint(dim, "parameters"), plain(value.Shorten(string(job.Parameters), 300))})
	}
	heading := "variables"
	for _, name := range slices.Sorted(maps.Keys(job.Variables)) {
		rows = append(rows, []painted{a.out.paint(dim, heading), sprint("%s = %s", name, value.Shorten(string(job.Variables[name]), 300))})
		heading = ""
	}
	a.out.table("", rows)
	a.out.line("Next:")
	a.remark("with --var NAME=VALUE; or fail, or heartbeat", "job", "complete", job.ID)
}

func (a *app) jobHeartbeatCommand() *cobra.Command {
	lease := api.DefaultLease
	cmd := &cobra.Command{
		Use:               "heartbeat JOB",
		Short:             "Make a job's lease last longer",
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		ends, err := service.Heartbeat(ctx, args[0], lease)
		if err != nil {
			return err
		}
		if a.json {
			a.out.document(map[string]time.Time{"lease_ends": ends})
		} else {
			a.out.line("The lease lasts until %s.", when(ends))
		}
		return nil
	})
	cmd.Flags().Var((*span)(&lease), "lease", "the `duration` that it lasts from now")
	return cmd
}

// answerCommand is a command that answers a job, with the variables of --var.
func (a *app) answerCommand(name, summary string, answer func(context.Context, api.Service, string, api.Values) (*api.Instance, error)) *cobra.Command {
	var flags variableFlags
	cmd := &cobra.Command{
		Use:               name + " JOB",
		Short:             summary,
		Long:              summary + ".\nJOB is the id that a lease gave, or the token of a job that no worker has leased.",
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(jobTokens)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		variables, err := flags.values()
		if err != nil {
			return err
		}
		instance, rest, isPart := strings.Cut(args[0], ".")
		if !isPart {
			return api.Errorf(api.Invalid, "%q is not the id of a job or of its token; see: braid job list", value.Shorten(args[0], 80))
		}
		return a.act(ctx, service, instance, func() (*api.Instance, error) {
			if strings.Contains(rest, ".") {
				return answer(ctx, service, args[0], variables)
			}
			job, err := leaseToken(ctx, service, instance, args[0])
			if err != nil {
				return nil, err
			}
			after, err := answer(ctx, service, job, variables)
			if err != nil {
				_, _ = service.Heartbeat(ctx, job, time.Nanosecond) // failing this, the lease runs out by itself
			}
			return after, err
		})
	})
	flags.addTo(cmd)
	a.patience.addTo(cmd)
	return cmd
}

// leaseToken takes a token's job for as long as an answer needs.
func leaseToken(ctx context.Context, service api.Service, id, token string) (job string, err error) {
	instance, err := service.Instance(ctx, id)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(instance.Waiting, func(t api.Token) bool { return t.Token == token && t.For == "job" })
	if i < 0 {
		return "", api.Errorf(api.Conflict, "the token %s waits for no job; see: braid job list", token)
	}
	jobs, err := service.Lease(ctx, api.LeaseRequest{Topic: instance.Waiting[i].Name, Token: token, Lease: time.Minute, Worker: api.User(ctx)})
	if err != nil {
		return "", err
	} else if len(jobs) == 0 {
		return "", api.Errorf(api.Conflict, "the job of %s is frozen, or it is leased and needs the id that its lease gave; see: braid job list", token)
	}
	return jobs[0].ID, nil
}

func (a *app) jobCompleteCommand() *cobra.Command {
	return a.answerCommand("complete", "End a job, with the variables that it gives",
		func(ctx context.Context, service api.Service, job string, variables api.Values) (*api.Instance, error) {
			return service.CompleteJob(ctx, job, variables)
		})
}

func (a *app) jobFailCommand() *cobra.Command {
	var failure api.JobError
	cmd := a.answerCommand("fail", "Fail a job, or end it with a business error",
		func(ctx context.Context, service api.Service, job string, variables api.Values) (*api.Instance, error) {
			failure.Variables = variables
			return service.FailJob(ctx, job, &failure)
		})
	cmd.Example = "  braid job fail JOB --message 'the bank is down' --retry-after 10m\n  braid job fail JOB --business --code declined --var reason=expired"
	cmd.Flags().StringVar(&failure.Message, "message", "", "the `text` that says what went wrong")
	cmd.Flags().StringVar(&failure.Code, "code", "", "the error's `code`")
	cmd.Flags().BoolVar(&failure.Business, "business", false, "end the step with --code as its outcome, after writing --var; it is not tried again")
	cmd.Flags().BoolVar(&failure.Final, "final", false, "leave out the tries that are left")
	cmd.Flags().Var((*span)(&failure.RetryAfter), "retry-after", "hold the next try back for this `duration`")
	return cmd
}
