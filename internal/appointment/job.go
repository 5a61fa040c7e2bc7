package appointment

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// job is a service as it would be done for one animal, by one of some staff.
type job struct {
	plan
	service     *ent.Service
	price       money.Fen
	length, gap time.Duration
	staffIDs    []int64
}

// Animal is as much as a price can depend on.
type Animal struct {
	Species     *stored.Species
	WeightGrams *int
}

// patient is the animal that a booking is for.
type patient struct {
	Animal
	profile *ent.PetProfile
	// unseen lets staff who take a call, and people who only browse, do without a profile.
	unseen bool
}

func profiled(profile *ent.PetProfile) patient {
	return patient{Animal: Animal{new(stored.Species(profile.Species)), profile.WeightGrams}, profile: profile}
}

const profileField = "petProfileId"

// newJob prices the service for the animal on that day, or says why it cannot be done.
func newJob(p plan, offered *ent.Service, pet patient, date clock.Date, staffID *int64) (*job, error) {
	j := &job{plan: p, service: offered, gap: time.Duration(offered.GapMinutes) * time.Minute}
	rate, err := pet.rate(offered)
	if err := cmp.Or(err, pet.vaccinated(offered, date)); err != nil {
		return nil, err
	}
	j.price, j.length = rate.Price, time.Duration(rate.Minutes)*time.Minute
	j.assign(staffID)
	return j, nil
}

// assign narrows the job to one person, if one is named. Someone who cannot do it has no time for it.
func (j *job) assign(staffID *int64) {
	j.staffIDs = db.Filter(j.staffFor(j.service), func(id int64) bool { return id == input.Or(staffID, id) })
}

// NeedsPet reports that a customer's booking must name a profile.
func NeedsPet(offered *ent.Service) bool { return len(offered.Rates) > 0 || offered.Vaccination != "" }

// rate is the first that fits, in the order in which they are stored, or else the service's own.
func (pet patient) rate(offered *ent.Service) (stored.Rate, error) {
	own := stored.Rate{Price: offered.Price, Minutes: offered.Minutes}
	if len(offered.Rates) > 0 && pet.profile == nil && !pet.unseen {
		return own, apperr.Invalid(profileField, "%s is priced by the animal. Say which pet it is for.", "%s 按宠物定价，请选择宠物。", offered.Name)
	}
	for _, rate := range offered.Rates {
		switch {
		case rate.Species != nil && input.Or(pet.Species, "") != *rate.Species:
		case rate.UpToGrams == nil || pet.WeightGrams != nil && *pet.WeightGrams <= *rate.UpToGrams:
			return rate, nil
		case pet.WeightGrams == nil && pet.profile != nil:
			return own, apperr.Invalid(profileField, "%s is priced by weight. Add %s's weight first.", "%s 按体重定价，请先填写 %s 的体重。", offered.Name, pet.profile.Name)
		}
	}
	return own, nil
}

func (pet patient) vaccinated(offered *ent.Service, date clock.Date) error {
	valid := func(shot stored.Vaccination) bool {
		return input.Fold(shot.Name) == input.Fold(offered.Vaccination) && shot.GivenOn <= date && date <= input.Or(shot.ExpiresOn, date)
	}
	if offered.Vaccination == "" || pet.unseen || pet.profile != nil && slices.ContainsFunc(pet.profile.Vaccinations, valid) {
		return nil
	}
	return apperr.Invalid(profileField, "%s needs a pet whose profile lists the vaccination %q, valid on %s.",
		"%s 要求宠物档案中登记有“%s”疫苗，且在 %s 仍有效。", offered.Name, offered.Vaccination, date)
}

func (j *job) visit(start time.Time) span { return span{start, start.Add(j.length)} }

// busy includes the gap, which may run past the end of a shift.
func (j *job) busy(start time.Time) span { return span{start, start.Add(j.length + j.gap)} }

// starts leaves out the past, and days too far ahead.
func (j *job) starts(date clock.Date, now time.Time) []time.Time {
	if date > j.dateOf(now).Plus(j.service.DaysAhead) {
		return nil
	}
	return db.Filter(j.plan.starts(date, j.service.GridMinutes), now.Before)
}

// opening is a start, with everyone who could take it.
type opening struct {
	start    time.Time
	staffIDs []int64
}

// openings is the one answer to what can be booked, for lists of slots and for bookings alike.
func (j *job) openings(date clock.Date, starts []time.Time, taken bookings) []opening {
	all := db.Map(starts, func(start time.Time) opening { return opening{start: start} })
	days := j.around(date)
	for _, id := range j.staffIDs {
		working := j.working(id, days)
		for i, start := range starts {
			if within(working, j.visit(start)) && !slices.ContainsFunc(taken[id], j.busy(start).overlaps) {
				all[i].staffIDs = append(all[i].staffIDs, id)
			}
		}
	}
	return db.Filter(all, func(o opening) bool { return o.staffIDs != nil })
}

// choose finds someone for a start that is on offer.
func (j *job) choose(start, now time.Time, taken bookings, preferred int64) (int64, error) {
	if !slices.ContainsFunc(j.starts(j.dateOf(start), now), start.Equal) {
		return 0, apperr.Invalid("startsAt", "Choose a time still to come, on the %d-minute grid, at most %d days ahead.",
			"请选择尚未到来、按 %d 分钟对齐、且在 %d 天以内的时间。", j.service.GridMinutes, j.service.DaysAhead)
	}
	return j.taker(start, taken, preferred)
}

// taker is the preferred person if they are free, and otherwise anyone who is, by lot.
func (j *job) taker(start time.Time, taken bookings, preferred int64) (int64, error) {
	open := j.openings(j.dateOf(start), []time.Time{start}, taken)
	if len(open) == 0 {
		return 0, apperr.New(apperr.SlotTaken, "Nobody is free for this at that time.", "该时段已无法预约。").At("startsAt")
	}
	if free := open[0].staffIDs; !slices.Contains(free, preferred) {
		preferred = free[rand.N(len(free))]
	}
	return preferred, nil
}

// bookings are the times that each person is taken, in whichever store.
type bookings map[int64][]span

// No booking, with its gap, is longer. It bounds how much of the index is read.
const longestBooking = (maxMinutes + maxGapMinutes) * time.Minute

// rivals matches the bookings that could stand in the way of a start. One that is years away is refused
// anyway, and may be more than a database takes.
func (j *job) rivals(start, now time.Time) []predicate.Appointment {
	if len(j.staffIDs) == 0 || start.Sub(now).Abs() > 2*maxDays*24*time.Hour {
		return nil
	}
	return []predicate.Appointment{during(j.staffIDs, j.busy(start))}
}

func during(staffIDs []int64, s span) predicate.Appointment {
	return appointment.And(appointment.StaffIDIn(staffIDs...),
		appointment.BusyUntilGT(s.from), appointment.BusyUntilLT(s.to.Add(longestBooking)), appointment.StartsAtLT(s.to))
}

func readBookings(ctx context.Context, rows *ent.AppointmentClient, exceptID int64, wanted ...predicate.Appointment) (bookings, error) {
	taken := bookings{}
	if len(wanted) == 0 {
		return taken, nil
	}
	found, err := rows.Query().Where(appointment.Or(wanted...)).Select(appointment.FieldStaffID, appointment.FieldStartsAt, appointment.FieldBusyUntil).All(ctx)
	for _, a := range found {
		if a.ID != exceptID {
			taken[a.StaffID] = append(taken[a.StaffID], span{a.StartsAt, *a.BusyUntil})
		}
	}
	return taken, err
}
