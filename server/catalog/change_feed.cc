#include "server/catalog/change_feed.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace gridwend::server {
namespace {

constexpr size_t kMaxChangesAtOnce = 256;

}  // namespace

// The feed's mutex guards all that changes here.
class ChangeFeed::Reader : public MapWatch {
 public:
  Reader(std::shared_ptr<ChangeFeed> feed, std::optional<Version> after, Version published)
      : feed_(std::move(feed)),
        opened_at_(std::max(feed_->latest_, published)),
        cursor_(std::min(after.value_or(opened_at_), opened_at_)),
        began_ahead_(after > opened_at_),
        rewinds_(feed_->rewinds_) {
    ++feed_->readers_;
  }
  ~Reader() override { Reader::Cancel(); }

  Version opened_at() const override { return opened_at_; }

  void Next(Done<Revisions> done) override {
    std::unique_lock lock(feed_->mutex_);
    if (done_) {
      lock.unlock();
      return done(absl::FailedPreconditionError("the watch is waiting already"));
    }
    done_ = std::move(done);
    feed_->waiting_.insert(this);
    ++feed_->commons_->waiting;
    CompleteIfReady(lock);
  }

  void Cancel() override {
    std::unique_lock lock(feed_->mutex_);
    if (!std::exchange(cancelled_, true)) --feed_->readers_;
    if (done_) CompleteIfReady(lock);
  }

  // If the wait is over, ends it and returns the call to make once the mutex is released.
  std::function<void()> TakeCompletion() {
    absl::StatusOr<Revisions> next = Advance();
    if (next.ok() && next->empty()) return nullptr;
    feed_->waiting_.erase(this);
    --feed_->commons_->waiting;
    return [done = std::exchange(done_, nullptr), result = std::move(next)] { done(result); };
  }

 private:
  void CompleteIfReady(std::unique_lock<std::mutex>& lock) {
    const std::function<void()> completion = TakeCompletion();
    lock.unlock();
    if (completion) completion();
  }

  Revisions NextChanges() {
    if (std::exchange(began_ahead_, false)) return {BareChange(cursor_, Cause::kFellBehind)};
    if (std::exchange(rewinds_, feed_->rewinds_) == feed_->rewinds_)
      return feed_->ChangesAfter(cursor_);
    if (feed_->history_.back()->kind == Cause::kDeleted) return {feed_->history_.back()};
    return {BareChange(feed_->latest_, Cause::kFellBehind)};
  }

  absl::StatusOr<Revisions> Advance() {
    if (cancelled_) return absl::CancelledError("the watch was cancelled");
    if (feed_->commons_->ended) return StoppingError();
    if (saw_delete_) return NoSuchMap(feed_->name_);
    Revisions changes = NextChanges();
    if (!changes.empty()) {
      cursor_ = changes.back()->version;
      saw_delete_ = changes.back()->kind == Cause::kDeleted;
    }
    return changes;
  }

  const std::shared_ptr<ChangeFeed> feed_;
  const Version opened_at_;
  Version cursor_;
  bool began_ahead_;
  int64_t rewinds_;
  bool cancelled_ = false;
  bool saw_delete_ = false;
  Done<Revisions> done_;
};

ChangeFeed::ChangeFeed(std::string name, Version version, std::shared_ptr<FeedCommons> commons)
    : name_(std::move(name)), commons_(std::move(commons)), latest_(version) {}

ChangeFeed::~ChangeFeed() { commons_->bytes -= bytes_; }

void ChangeFeed::Append(const Revisions& changes) {
  const std::scoped_lock lock(mutex_);
  for (const auto& change : changes) {
    // Versions go back only when a database is restored under a running server.
    if (!history_.empty() && history_.back()->version >= change->version) ++rewinds_;
    while (!history_.empty() && history_.back()->version >= change->version) DropOldest();
    history_.push_back(change);
    latest_ = change->version;
    bytes_ += ApproximateBytes(*change);
    commons_->bytes += ApproximateBytes(*change);
  }
  while (history_.size() > 1 && (std::ssize(history_) > commons_->max_changes ||  //
                                 bytes_ > commons_->max_bytes)) {
    DropOldest();
  }
}

void ChangeFeed::DropOldest() {
  const int64_t bytes = ApproximateBytes(*history_.front());
  bytes_ -= bytes;
  commons_->bytes -= bytes;
  history_.pop_front();
}

void ChangeFeed::Wake() {
  std::vector<std::function<void()>> completions;
  {
    const std::scoped_lock lock(mutex_);
    for (auto next = waiting_.begin(); next != waiting_.end();) {
      Reader* reader = *next++;
      if (auto completion = reader->TakeCompletion()) completions.push_back(std::move(completion));
    }
  }
  for (const auto& completion : completions) completion();
}

std::unique_ptr<MapWatch> ChangeFeed::Watch(std::optional<Version> after, Version published) {
  const std::scoped_lock lock(mutex_);
  return std::make_unique<Reader>(shared_from_this(), after, published);
}

Revisions ChangeFeed::ChangesAfter(Version cursor) const {
  if (history_.empty()) return {};
  auto next = std::partition_point(history_.begin(), history_.end(),
                                   [&](const auto& change) { return change->version <= cursor; });
  const bool deleted = history_.back()->kind == Cause::kDeleted;
  Revisions changes;
  for (; next != history_.end() && changes.size() < kMaxChangesAtOnce; ++next) {
    if ((*next)->version != cursor + 1 && !StartsAMap((*next)->kind)) break;
    changes.push_back(*next);
    cursor = (*next)->version;
  }
  if (!changes.empty()) return changes;
  if (deleted) return {history_.back()};
  if (cursor < latest_) return {BareChange(latest_, Cause::kFellBehind)};
  return {};
}

}  // namespace gridwend::server
