// The messages of pathfinder.proto that the viewer uses, in their JSON form.

interface Point { x: number; y: number }
interface Rect extends Point { width: number; height: number }
interface Place extends Point { floor: number }
interface Area extends Rect, Place {}
interface Terrain { name: string; symbols: string }
interface Agent { name: string; size: number; costs: Record<string, number> }
interface Rules { terrains: Terrain[]; agents: Agent[] }
interface CellEdit { area: Place & Partial<Rect>; terrain: string; symbol?: string }
interface Points { coordinates: number[]; floors: number[] }
type Fences = Points;
interface FloorInfo { width: number; height: number; origin?: Point }

interface Link {
  name: string;
  start: Place;
  end: Place;
  cost?: number;
  twoWay: boolean;
  agents: string[];
}

interface MapInfo extends FloorInfo {
  name: string;
  version: string;
  grid: string;
  upperFloors: FloorInfo[];
  options: { clusterSize: number; quality: string };
}

interface LinkUse { index: number; name: string }
interface Reason extends Points {
  kind: string; at?: Place; terrain: string; link?: string; cost: number;
}
interface UnitPlan extends Points { status: string; state: string }
interface FieldCells extends Points { costs: number[]; steps: number[] }

interface Path extends Points {
  status: string;
  cost: number;
  links: LinkUse[];
  reasons: Reason[];
  turnEnds: number[];
  pointsLeft: number;
}

interface MethodMetrics {
  method: string;
  requests: string;
  p50Seconds: number;
  p99Seconds: number;
}

interface Responses {
  ListMaps: { maps: MapInfo[]; nextPageToken: string };
  DownloadMap: { map: MapInfo; rules: Rules; cells: string; links: Link[]; fences?: Fences };
  WatchMap: {
    kind: string;
    version: string;
    edits: CellEdit[];
    symbols: string;
    rules: Rules;
    more: boolean;
    links: Link[];
    unlink: string[];
    fences?: Fences;
    unfence?: Fences;
  };
  EditMap: { version: string };
  FindPath: { path: Path };
  FindNearest: { position?: Place };
  FindRange: { cells?: FieldCells; passing: number[] };
  FindFieldOfView: Points;
  PlanCrowd: { ticks: number; units: UnitPlan[] };
  FindFlow: { cells?: FieldCells };
  InspectMap: { values: number[]; transitions: number[]; edges: number[]; clusterCorner: Point };
  GetMetrics: { methods: MethodMetrics[]; values: Record<string, number> };
}
