#include "server/store/open_store.h"
