// The messages of pathfinder.proto that the viewer uses, in their JSON form.

interface Point { x: number; y: number }
interface Rect extends Point { width: number; height: number }
interface Terrain { name: string; symbols: string }
interface Agent { name: string; size: number; costs: Record<string, number> }
interface Rules { terrains: Terrain[]; agents: Agent[] }
interface CellEdit { area: Point & Partial<Rect>; terrain: string; symbol?: string }

interface MapInfo {
  name: string;
  version: string;
  width: number;
  height: number;
  origin?: Point;
  options: { clusterSize: number; quality: string };
}

interface Reason { kind: string; at: Point; terrain: string; coordinates: number[] }
interface Path { status: string; cost: number; coordinates: number[]; reasons?: Reason[] }
interface FieldCells { coordinates: number[]; costs: number[]; steps: number[] }

interface MethodMetrics {
  method: string;
  requests: string;
  p50Seconds: number;
  p99Seconds: number;
}

interface Responses {
  ListMaps: { maps: MapInfo[]; nextPageToken: string };
  DownloadMap: { map: MapInfo; rules: Rules; cells: string };
  WatchMap: {
    kind: string;
    version: string;
    edits: CellEdit[];
    symbols: string;
    rules: Rules;
    more: boolean;
  };
  EditMap: { version: string };
  FindPath: { path: Path };
  FindNearest: { position?: Point };
  FindRange: { cells?: FieldCells };
  FindFlow: { cells?: FieldCells };
  InspectMap: { values: number[]; transitions: number[]; edges: number[] };
  GetMetrics: { methods: MethodMetrics[]; values: Record<string, number> };
}
