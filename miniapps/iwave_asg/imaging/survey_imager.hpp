// The image or the gradient of all the shots, over groups of ranks.
#pragma once

#include "common/app/progress.hpp"
#include "miniapps/iwave_asg/imaging/image_sum.hpp"
#include "miniapps/iwave_asg/imaging/migrator.hpp"
#include "miniapps/iwave_asg/imaging/model_part.hpp"
#include "miniapps/iwave_asg/output/tally.hpp"

namespace ridgepoint::iwave {

/// The sum over all shots. Every group of ranks has a copy.
struct Image {
  ModelVector velocity;      ///< the transpose of Born modelling, applied to the traces
  ModelVector illumination;  ///< the sum of the squares of Born's source, for 1 m/s at a node
  Misfit misfit;

  /// 1 over the illumination, which is first raised a little, for the places that no wave reaches.
  [[nodiscard]] ModelVector compensation(const ModelPart& part) const;
};

/// All but the accessors are collective over the job. Defined for float and double.
template <class Real>
class SurveyImager {
 public:
  /// Whatever is wrong with the input shows here. The job must outlive it.
  SurveyImager(Job& job, Request request);

  /// Refuses the sums of shots that another run has left in the folder.
  void check_saved_shots() const;

  /// Takes up the shots that a stopped run had finished at this stage, for the next run().
  void restore(const std::string& stage);

  /// With a `band`, the residuals are low-passed at that frequency. Gives nothing if the job has
  /// been stopped, or a check has failed: outcome() says which.
  std::optional<Image> run(const std::string& stage, std::optional<double> band = {});

  /// At a fixed density.
  void set_velocity(const ModelVector& velocity);
  [[nodiscard]] ModelVector velocity() const;
  [[nodiscard]] ModelVector density() const;

  /// All but the task's own results.
  [[nodiscard]] Outcome outcome() const;

  [[nodiscard]] const Groups& groups() const { return groups_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const ModelPart& part() const { return *part_; }
  [[nodiscard]] Identity& identity() { return identity_; }

 private:
  [[nodiscard]] Problem problem_of(Index shot) const;
  [[nodiscard]] ModelVector on_nodes(double (Fluid::*quantity)() const) const;
  void read_all_data();
  void reserve_storage();
  bool add_shot(Index shot, std::optional<double> band, const SharedShotSetup<Real>& shared,
                ImageSum& sum, const std::function<bool(Index steps)>& goes_on);
  void run_shots(std::span<const Index> shots, const std::string& stage,
                 std::optional<double> band);
  Check compare_with_reference(Index shot, std::optional<double> band);
  [[nodiscard]] Image finished_image();

  Job& job_;
  Request request_;
  Groups groups_;
  Comm across_groups_;  ///< the ranks of all groups that have this one's subdomain
  Problem problem_;     ///< of the group's first shot
  SharedShotSetup<Real> shared_;
  std::unique_ptr<ModelPart> part_;
  Identity identity_;
  std::string data_summary_;
  StoragePlan plan_;
  std::unique_ptr<Migrator<Real>> migrator_;
  std::unique_ptr<CheckpointClock> clock_;

  // Of the present run().
  std::unique_ptr<ImageSum> sum_;
  std::set<Index> restored_;

  Tally tally_;  ///< the steps, the time and the checks of every run() so far
};

}  // namespace ridgepoint::iwave
