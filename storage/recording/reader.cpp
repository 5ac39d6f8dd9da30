#include "storage/recording/reader.h"

#include "storage/file/text_encoding.h"
#include "storage/recording/csv_reader.h"
#include "storage/recording/json_reader.h"
#include "storage/recording/twincat_reader.h"

namespace twinbench {

Recording readRecording(std::string_view bytes) {
  std::string text = decodeText(bytes);
  if (looksLikeTwinCat(text)) {
    return readTwinCat(text);
  }
  return looksLikeJson(text) ? readJson(std::move(text)) : readDecodedCsv(text);
}

}  // namespace twinbench
