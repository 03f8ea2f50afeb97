#pragma once

#include <map>
#include <random>
#include <string>

#include "tests/catalog/test_catalog.h"

namespace gridwend::server {

// A map as plain values.
struct ModelMap {
  // Its links are in order of name, and its fences of place.
  Grid grid;
  Rules rules;
  BuildOptions options;
  Lifetime lifetime;
  Version version = 0;
  bool edited = false;

  static ModelMap Of(const UploadRequest& upload);
  // False, with no change, if any part of the edit must be refused. Fences on the map share a side.
  bool Apply(const WorldEdit& edit);
  // Whether the rules know every symbol and listed agent, and the quality takes the world.
  bool IsSound() const;
  core::Snapshot BuildAfresh() const;
};

// Makes random writes, good and bad, and holds a catalog to a plain model of them.
class CatalogModel {
 public:
  CatalogModel(uint32_t seed, bool with_ephemeral_maps)
      : random_(seed), with_ephemeral_maps_(with_ephemeral_maps) {}

  void WriteAtRandom(TestCatalog& catalog);
  // With `and_paths`, also compares some paths with those of a fresh build.
  void ExpectEqual(TestCatalog& catalog, bool and_paths);
  // For a restart.
  void ForgetEphemeralMaps();

 private:
  int Below(int limit) { return static_cast<int>(random_() % limit); }
  std::string AnyName() { return "map" + std::to_string(Below(6)); }
  Lifetime AnyLifetime();
  Rules AnyRules();
  // Some of these lie just off the map.
  Point AnyCell(const Grid& grid);
  WorldEdit AnyLinksAndFences(const Grid& grid);
  Grid AnyFloors();

  void Upload(TestCatalog& catalog);
  void Clone(TestCatalog& catalog);
  void Edit(TestCatalog& catalog);
  void SetRules(TestCatalog& catalog);
  void Delete(TestCatalog& catalog);
  // Sends the request, and expects `code`. On success, `next` becomes the map.
  template <typename Request>
  void Send(TestCatalog& catalog, Request request, absl::StatusCode code,
            std::optional<ModelMap> next);

  std::mt19937 random_;
  const bool with_ephemeral_maps_;
  std::map<std::string, ModelMap> maps_;
  std::map<std::string, Version> highest_versions_;
  int requests_ = 0;
};

}  // namespace gridwend::server
