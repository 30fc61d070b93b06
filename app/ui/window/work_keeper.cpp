#include "app/ui/window/work_keeper.h"

#include <ranges>
#include <set>

#include "base/system.h"
#include "io/json.h"
#include "io/migrations.h"
#include "io/store/stored_json.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

constexpr const char* work_state_name = "work";
/// All are read again at each start, which must stay quick.
constexpr size_t most_kept_steps = 50;
constexpr size_t most_kept_bytes = 1 << 20;

std::filesystem::path work_path() { return config_folder() / "work.json"; }

}  // namespace

std::string WorkKeeper::to_text() {
  const auto known = std::exchange(texts_, {});
  const auto steps_of = [&](const std::deque<Location>& steps) {
    nlohmann::json list = nlohmann::json::array();
    size_t bytes = 0;
    for (const Location& step : std::views::reverse(steps)) {
      if (list.size() == most_kept_steps || bytes > most_kept_bytes) break;
      const auto found =
          std::ranges::find_if(known, [&](const auto& one) { return one.first == step; });
      texts_.emplace_back(step, found != known.end() ? found->second : location_to_text(step));
      bytes += texts_.back().second.size();
      list.push_back({{"location", texts_.back().second}});
    }
    return list;
  };
  // The film's text has all of its shaders, and only the listed ones run without a question.
  Film film = draft_.film;
  std::set<std::string> accepted;
  film.for_each_colouring([&](const Colouring& colours, auto& /*offered*/) {
    if (colours.shader) accepted.insert(colours.shader->source);
  });
  film.accept_shaders();
  return json_text(nlohmann::json{{"format", work_version},
                                  {"past", steps_of(navigation_.past())},
                                  {"future", steps_of(navigation_.future())},
                                  {"film", film_to_text(film)},
                                  {"accepted_shaders", accepted}});
}

void WorkKeeper::restore() {
  const auto take = [&](nlohmann::json& contents) {
    migrate_work(contents);
    const auto steps_in = [&](const char* key) {
      std::deque<Location> steps;
      for (const nlohmann::json& step : contents.at(key))
        steps.push_front(
            location_from_text(step.at("location").get<std::string>(), key).accept_shader());
      return steps;
    };
    Film film = film_from_text(contents.at("film").get<std::string>(), "film", {});
    for (const nlohmann::json& source : contents["accepted_shaders"])
      film.accept_shader(source.get<std::string>());
    draft_.restore(std::move(film));
    navigation_.set_history(steps_in("past"), steps_in("future"));
  };
  if (const auto problem = read_stored(work_path(), take)) throw std::runtime_error(*problem);
  stored_ = to_text();
  if (const auto text = recall(work_state_name)) {
    auto contents = nlohmann::json::parse(*text);
    take(contents);
  }
}

void WorkKeeper::update() {
  if (navigation_.history_changes() == remembered_changes_ && draft_.film == remembered_film_)
    return;
  remembered_changes_ = navigation_.history_changes();
  remembered_film_ = draft_.film;
  remember(work_state_name, to_text());
}

void WorkKeeper::save() {
  navigation_.commit();
  // Nothing was stored if the file could not be read, and then it is left alone.
  if (stored_.empty()) return;
  update_stored(work_path(), nlohmann::json::parse(stored_), nlohmann::json::parse(to_text()),
                migrate_work);
}

}  // namespace mscope
