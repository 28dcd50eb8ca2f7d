package cli

import (
	"context"
	"slices"
	"time"

	"github.com/braid-engine/braid/api"
)

// atRest returns an instance once its tokens have stopped taking steps.
func atRest(ctx context.Context, service api.Service, id string) (*api.Instance, error) {
	for {
		instance, err := service.Instance(ctx, id)
		if err != nil || !instance.Busy {
			return instance, err
		} else if err := sleepUntil(ctx, time.Now().Add(5*time.Millisecond)); err != nil {
			return nil, err
		}
	}
}

func sleepUntil(ctx context.Context, at time.Time) error {
	select {
	case <-time.After(time.Until(at)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// survey reads instances with the children that they wait for.
type survey struct {
	*app
	service api.Service
	// leaves are awaited children that await none themselves. Such a child changes
	// only when it is acted on, so a wide tree is not read again and again.
	leaves map[string]*api.Instance
}

func (a *app) newSurvey(service api.Service) *survey {
	return &survey{a, service, map[string]*api.Instance{}}
}

func awaitsChild(t api.Token) bool { return t.For == "child" }

// awaited returns an instance, and then all that it waits for at any depth.
func (s *survey) awaited(ctx context.Context, top *api.Instance) ([]*api.Instance, error) {
	all := []*api.Instance{top}
	for i := 0; i < len(all); i++ {
		for _, t := range all[i].Waiting {
			if !awaitsChild(t) {
				continue
			}
			child := s.leaves[t.Name]
			if child == nil {
				var err error
				if child, err = atRest(ctx, s.service, t.Name); err != nil {
					return nil, err
				} else if !slices.ContainsFunc(child.Waiting, awaitsChild) {
					s.leaves[child.ID] = child
				}
			}
			all = append(all, child)
		}
	}
	return all, nil
}

// lineOf returns an instance, and for as long as the last has ended, the parent that it returned to.
func (s *survey) lineOf(ctx context.Context, id string) (line []*api.Instance, err error) {
	for {
		instance, err := atRest(ctx, s.service, id)
		if err != nil {
			return nil, err
		} else if line = append(line, instance); !instance.State.Ended() || instance.Parent == nil || instance.Parent.Async {
			return line, nil
		}
		id = instance.Parent.Instance
	}
}

// around is awaited for the last of a line. If that is a parent, it leaves out the
// children that it had before the command began: those are no business of this command.
func (s *survey) around(ctx context.Context, line []*api.Instance) ([]*api.Instance, error) {
	top := line[len(line)-1]
	if len(line) == 1 {
		return s.awaited(ctx, top)
	}
	launched, err := s.children(ctx, s.service, &top.Summary, s.began)
	if err != nil {
		return nil, err
	}
	isNew := map[string]bool{}
	for _, child := range launched {
		isNew[child.ID] = true
	}
	narrowed := *top
	narrowed.Waiting = slices.DeleteFunc(slices.Clone(top.Waiting), func(t api.Token) bool { return awaitsChild(t) && !isNew[t.Name] })
	return s.awaited(ctx, &narrowed)
}

// children returns those of an instance that have started since a time, oldest first.
func (a *app) children(ctx context.Context, service api.Service, parent *api.Summary, since time.Time) ([]*api.Summary, error) {
	g, err := a.graphOf(ctx, service, parent.Workflow, parent.Version)
	if err != nil || !g.launches {
		return nil, err
	}
	var all []*api.Summary
	for child, err := range every(func(paging api.Paging) (*api.Page[api.Summary], error) {
		return service.Instances(ctx, api.InstancesRequest{Parent: parent.ID, Paging: paging})
	}) {
		if err != nil {
			return nil, err
		} else if child.StartedAt.Before(since) {
			break
		}
		all = append(all, child)
	}
	slices.Reverse(all)
	return all, nil
}
